import { BookmarkPlus } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { useChanges } from "../api/changes";
import { getHistoryPage } from "../api/history";
import { getLimits } from "../api/limits";
import { getMessage } from "../api/messages";
import { useLoaded } from "../base/loading";
import { go, type Parameters } from "../base/router";
import { describeLimit } from "../limits/origin";
import { t as limitWords } from "../limits/strings";
import { Button } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { Menu } from "../parts/Menu";
import { Failure } from "../parts/Notice";
import { askToSave } from "./actions";
import { Pager } from "./Pager";
import { RevisionList } from "./RevisionList";
import { RevisionView } from "./RevisionView";
import { removalItems } from "./removal";
import { select, selection } from "./selection";
import { t } from "./strings";
import "../parts/field.css";
import "./history.css";

const FIRST_WORDS = /[^#\s].{0,80}/u;

export default function HistoryWindow({ conversation, message: id = "" }: Parameters) {
  const { holding, deleted } = selection();
  const { value, error, reload } = useLoaded(async () => {
    // The message is read first: if it changes before the list is read, going back is refused as stale.
    const message = await getMessage(id);
    const [page, { in_force }] = await Promise.all([
      getHistoryPage(id, { holding, deleted }),
      getLimits({ conversation: message.conversation_id }),
    ]);
    return { message, page, asked: holding, limit: in_force.value, limitText: await describeLimit(in_force) };
  }, [id, deleted]);
  // After a write, the list may name revisions that are gone, until it has been read again.
  const [outdated, setOutdated] = useState<unknown>(undefined);
  useChanges(reload, (change) => change.message_ids.includes(id) || change.action === "set history limit");

  const listed = value?.page.revisions ?? [];
  const found = listed.find((revision) => (holding ? revision.id === holding : revision.current));
  useEffect(() => {
    if (value && !found && value.asked !== holding) reload();
  }, [holding, value]);
  useEffect(() => {
    if (found?.deleted && !deleted) select(holding, true);
  }, [value]);

  const close = () => go(`/c/${conversation}`, { replace: true });
  const selected =
    found ?? listed.find((one) => one.id === value?.asked) ?? listed.find((one) => one.current) ?? listed[0];
  if (!value || !selected) {
    return (
      <Dialog title={t("title")} size="large" onClose={close}>
        <Failure error={error} retry={reload} />
      </Dialog>
    );
  }

  const { message, page, limit, limitText } = value;
  const subject = {
    message,
    page,
    limit,
    reload() {
      setOutdated(value);
      reload();
    },
  };
  return (
    <Dialog title={t("title")} subject={message.text.match(FIRST_WORDS)?.[0]} size="large" onClose={close}>
      <div class="history">
        <div class="history-side">
          <div class="row">
            <Button icon={BookmarkPlus} disabled={limit === 0} onClick={() => askToSave(subject)}>
              {t("save")}
            </Button>
            <span class="spacer" />
            <label class="check muted">
              <input
                type="checkbox"
                checked={deleted}
                onChange={({ currentTarget }) =>
                  select(selected.deleted ? undefined : holding, currentTarget.checked)
                }
              />
              {t("showTrash", { count: page.trashed })}
            </label>
            <Menu label={t("menu")} items={() => removalItems("messages", id)} />
          </div>
          <div class="history-list">
            <RevisionList revisions={listed} selected={selected} onSelect={({ id }) => select(id)} />
          </div>
          {page.pages.length > 1 && <Pager page={page} />}
          {limitText && <p class="muted">{limitWords("inForce", limitText)}</p>}
        </div>
        <RevisionView
          subject={subject}
          revision={selected}
          predecessor={listed[listed.indexOf(selected) - 1] ?? page.predecessor ?? undefined}
          waits={outdated === value}
          standsIn={!found && value.asked === holding}
        />
      </div>
    </Dialog>
  );
}
