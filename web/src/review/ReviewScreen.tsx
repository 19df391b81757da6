import { CircleCheck } from "lucide-preact";
import { nameOf, standing } from "../agents/runs";
import { t as agents } from "../agents/strings";
import {
  applyRun,
  discardRun,
  getReview,
  getRun,
  type LogEntry,
  type Review,
  type RunStatus,
} from "../api/agents";
import { useChanges } from "../api/changes";
import { getConversation } from "../api/conversations";
import { undo } from "../api/past";
import { useLoaded, useWork } from "../base/loading";
import { go, type Parameters } from "../base/router";
import { stored } from "../base/stored";
import { unlessDeclined } from "../limits/risk";
import { Bar } from "../parts/Bar";
import { Button } from "../parts/Button";
import { confirm } from "../parts/confirm";
import { Empty, Failure, Notice } from "../parts/Notice";
import { Prose } from "../parts/Prose";
import { toast } from "../parts/Toast";
import { type Decision, decisionOn, openConflicts } from "./choices";
import { ProposalView } from "./ProposalView";
import { t } from "./strings";
import "./review.css";

async function load(id: string) {
  const { run, entries } = await getRun(id);
  const [conversation, review] = await Promise.all([
    getConversation(run.conversation_id),
    run.closed ? undefined : getReview(id),
  ]);
  return { run, entries, conversation, review };
}

export default function ReviewScreen({ conversation = "", run: id = "" }: Parameters) {
  const { value, error, reload } = useLoaded(() => load(id), [id]);
  useChanges(reload, (change) => change.conversation_id === conversation);
  const back = (
    <a class="button quiet" href={`/c/${conversation}`}>
      {t("back")}
    </a>
  );
  return (
    <div class="screen">
      <Bar title={value ? t("titled", { title: value.conversation.title }) : t("title")}>{back}</Bar>
      <div class="column">
        <Failure error={error} retry={reload} />
      </div>
      {value?.review && (
        <Proposals {...value} review={value.review} kind={value.conversation.kind} reload={reload} />
      )}
      {value && !value.review && <Empty icon={CircleCheck} title={standing(value.run)} text={t("closed")} />}
    </div>
  );
}

interface Props {
  run: RunStatus;
  entries: LogEntry[];
  review: Review;
  kind: string;
  reload(): void;
}

function Proposals({ run, entries, review, kind, reload }: Props) {
  const kept = stored<Record<string, Decision>>(`review:${run.id}`);
  const work = useWork();
  const agent = nameOf(run.agent);
  const all = review.proposals.map((proposal) => ({
    proposal,
    decision: decisionOn(proposal, kept.value?.[proposal.id]),
  }));
  const taken = all.filter(({ decision }) => decision.taken);
  const undecided = all.reduce((sum, { decision }) => sum + openConflicts(decision), 0);
  const report = entries.findLast((entry) => entry.kind === "reply")?.html;

  const decide = (changed: [string, Decision][]) =>
    kept.set({ ...kept.value, ...Object.fromEntries(changed) });
  const tickAll = (on: boolean) =>
    decide(all.map((one) => [one.proposal.id, { ...one.decision, taken: on }]));

  function leave() {
    kept.set(undefined);
    go(`/c/${run.conversation_id}`);
  }

  async function apply() {
    const take = taken.map(({ proposal, decision: { sides, text } }) => ({
      id: proposal.id,
      sides: sides.map((side) => side ?? "author"),
      text,
    }));
    async function attempt(preview: boolean) {
      const outcome = await applyRun(run.id, { take, etag: review.etag }, preview).finally(reload);
      const { change } = outcome;
      if (!preview) leave();
      if (change)
        toast(t("applied", { count: take.length }), { undo: () => undo(run.conversation_id, change.id) });
      return outcome;
    }
    await (take.some((one) => one.id === "setting:history_limit") ? unlessDeclined(attempt) : attempt(false));
  }

  const discard = () =>
    confirm(agents("discard"), agents("discardText"), () => discardRun(run.id).then(leave));
  const toConflict = () =>
    document.querySelector<HTMLElement>(".conflict:not(:has(:checked)) input")?.focus();

  return (
    <>
      <div class="review">
        <div class="column stack">
          <div class="review-head stack">
            <h2>{all.length ? t("proposes", { agent, count: all.length }) : t("nothing", { agent })}</h2>
            {run.task && (
              <p class="muted plain-text" dir="auto">
                {t("task", { task: run.task })}
              </p>
            )}
            {report && (
              <blockquote>
                <Prose html={report} />
              </blockquote>
            )}
            {run.state !== "finished" && <Notice text={t("unfinished", { standing: standing(run) })} />}
          </div>
          {all.length > 1 && (
            <label class="check all">
              <input
                type="checkbox"
                checked={taken.length === all.length}
                indeterminate={taken.length > 0 && taken.length < all.length}
                onChange={() => tickAll(taken.length === 0)}
              />
              {t("chosen", { taken: taken.length, all: all.length })}
            </label>
          )}
          {all.map(({ proposal, decision }) => (
            <ProposalView
              key={proposal.id}
              {...{ proposal, decision, agent, kind }}
              onDecide={(change) => decide([[proposal.id, { ...decision, ...change }]])}
            />
          ))}
        </div>
      </div>
      <div class="review-foot">
        <div class="column stack">
          <Failure error={work.error} />
          <div class="row">
            <Button kind="quiet" onClick={discard}>
              {t("discard")}
            </Button>
            <span class="spacer" />
            {undecided > 0 ? (
              <Button onClick={toConflict}>{t("undecided", { count: undecided })}</Button>
            ) : (
              taken.length < all.length && (
                <span class="muted">{t("dropped", { count: all.length - taken.length })}</span>
              )
            )}
            <Button
              kind="primary"
              disabled={!taken.length || undecided > 0}
              aria-disabled={work.busy}
              onClick={() => work.run(apply)}
            >
              {t("apply", { count: taken.length })}
            </Button>
          </div>
        </div>
      </div>
    </>
  );
}
