import { stored } from "../base/stored";
import { rewordError } from "../base/wording";
import { Button } from "../parts/Button";
import { Notice } from "../parts/Notice";
import { attempt } from "../parts/Toast";
import type { Subject } from "./messageMenu";
import { t } from "./strings";

/** What there is to say about the latest generation, below the message that it concerns. */
export function Outcome({ thread, message }: Subject) {
  const dismissed = stored<string>("dismissed-generation");
  const generation = thread.generations.value.find(
    ({ state, reply_id, message_id }) => state !== "running" && (reply_id ?? message_id) === message.id,
  );
  if (!generation || generation.started === dismissed.value) return null;

  const { error, left_out, summarized, action, message_id, model, unsent } = generation;
  if (action === "redraft") return null;
  const omissions = [
    left_out > summarized && t("leftOut", { count: left_out - summarized }),
    unsent.length > 0 && t("unsent", { model, names: unsent.join(", ") }),
  ].filter(Boolean);
  if (!error && omissions.length) return <Notice text={omissions.join(" ")} />;
  if (!error)
    return summarized ? <p class="message-ending muted">{t("summarized", { count: summarized })}</p> : null;
  return (
    <Notice alert text={rewordError(error)}>
      <Button onClick={() => attempt(() => thread.generate({ action, message: message_id }))}>
        {t("tryAgain")}
      </Button>
      <a class="button quiet" href="/settings/models">
        {t("toModels")}
      </a>
      <Button kind="quiet" onClick={() => dismissed.set(generation.started)}>
        {t("dismiss")}
      </Button>
    </Notice>
  );
}
