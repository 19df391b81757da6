import { BrushCleaning, Flame, Trash2 } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { useChanges } from "../api/changes";
import { type Kind, listTrash, type Trashed, takeOutOfTrash } from "../api/trash";
import { formatMoment, formatNumber } from "../base/language";
import { useLoaded } from "../base/loading";
import type { Parameters } from "../base/router";
import { unlessDeclined } from "../limits/risk";
import { Bar } from "../parts/Bar";
import { Button, IconButton } from "../parts/Button";
import { Empty, Failure } from "../parts/Notice";
import { overlay } from "../parts/Overlay";
import { attempt, toast } from "../parts/Toast";
import { CleanupDialog } from "./CleanupDialog";
import { KINDS, LOOKS, titleOf } from "./kinds";
import { t } from "./strings";
import "../settings/settings.css";
import "./trash.css";

const PAGE = 50;

export default function TrashScreen(parameters: Parameters) {
  const kind = KINDS.find((one) => one === parameters.kind);
  const [offset, setOffset] = useState(0);
  const { value, error, reload } = useLoaded(() => listTrash({ kind, limit: PAGE, offset }), [kind, offset]);
  useChanges(reload);
  const countOf = (one?: Kind) =>
    (one ? [one] : KINDS).reduce((sum, each) => sum + (value?.counts[each] ?? 0), 0);
  useEffect(() => setOffset(0), [kind]);
  useEffect(() => {
    if (offset && value?.entries.length === 0) setOffset(Math.max(0, offset - PAGE));
  }, [value]);

  const cleanUp = () => overlay((close) => <CleanupDialog kinds={kind ? [kind] : KINDS} onClose={close} />);

  return (
    <div class="screen">
      <Bar title={t("title")} />
      {value && !countOf() ? (
        <div class="trash-empty">
          <Empty icon={Trash2} title={t("emptyTitle")} text={t("emptyText")} />
        </div>
      ) : (
        <div class="settings" key={offset}>
          <div class="column stack">
            <nav class="trash-tabs" aria-label={t("type")}>
              {[undefined, ...KINDS].map((one) => (
                <a
                  key={one}
                  href={one ? `/trash/${one}` : "/trash"}
                  aria-current={one === kind ? "page" : undefined}
                >
                  {t(one ?? "all")} <span class="muted">{value && formatNumber(countOf(one))}</span>
                </a>
              ))}
            </nav>
            <div class="row">
              <p class="spacer muted">{t(value && !countOf(kind) ? "noneOfKind" : "text")}</p>
              <Button icon={BrushCleaning} onClick={cleanUp}>
                {t("cleanupItem")}
              </Button>
            </div>
            <Failure error={error} retry={reload} />
            <ul class="card plain-list">
              {value?.entries.map((entry) => (
                <Entry key={entry.id} entry={entry} />
              ))}
            </ul>
            {countOf(kind) > PAGE && (
              <div class="row">
                <Button disabled={!offset} onClick={() => setOffset(offset - PAGE)}>
                  {t("newer")}
                </Button>
                <span class="spacer" />
                <Button disabled={offset + PAGE >= countOf(kind)} onClick={() => setOffset(offset + PAGE)}>
                  {t("older")}
                </Button>
              </div>
            )}
          </div>
        </div>
      )}
    </div>
  );
}

function Entry({ entry }: { entry: Trashed }) {
  const kind = entry.kind as Kind;
  const { icon: Icon, name } = LOOKS[kind];
  const { id, with_it: count, conversation_id, message_id } = entry;
  const title = titleOf(entry);
  const notes = [
    t(name),
    entry.label,
    count > 0 && t(kind === "folder" ? "withConversations" : "withMessages", { count }),
    message_id && t("within", { title: entry.conversation_title || t("untitled") }),
    formatMoment(entry.deleted),
  ];

  async function takeOut() {
    if (await unlessDeclined((preview) => takeOutOfTrash(id, preview))) toast(t("takenOut", { title }));
  }

  const purge = () => overlay((close) => <CleanupDialog kinds={[kind]} only={entry} onClose={close} />);

  return (
    <li class="card-line trash-entry">
      <Icon />
      <div class="spacer">
        <p class="clipped" dir="auto">
          {kind === "revision" ? (
            <a href={`/c/${conversation_id}/history/${message_id}?revision=${id}`}>{title}</a>
          ) : (
            title
          )}
        </p>
        <p class="muted">{notes.filter(Boolean).join(" · ")}</p>
      </div>
      <Button aria-label={t("takeOutOne", { title })} onClick={() => attempt(takeOut)}>
        {t("takeOut")}
      </Button>
      <IconButton icon={Flame} label={t("purgeOne", { title })} onClick={purge} />
    </li>
  );
}
