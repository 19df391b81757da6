import { Pencil, Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { type Agent, listAgents, type RunStatus, startRun } from "../api/agents";
import { undo } from "../api/past";
import { formatMoment } from "../base/language";
import { useLoaded, useWork } from "../base/loading";
import { stored } from "../base/stored";
import { AddModel } from "../chat/AddModel";
import type { Chat } from "../chat/chat";
import { models } from "../chat/models";
import { Button, IconButton } from "../parts/Button";
import { Field, submitting } from "../parts/Field";
import { Failure, Notice } from "../parts/Notice";
import { overlay } from "../parts/Overlay";
import { attempt, toast } from "../parts/Toast";
import { AgentDialog } from "./AgentDialog";
import { Log } from "./Log";
import { OpenRun } from "./OpenRun";
import { nameOf, readyMade, useRuns } from "./runs";
import { t } from "./strings";
import "./agents.css";

export default function AgentsPanel({ chat: { id = "" } }: { chat: Chat }) {
  const runs = useRuns(id);
  if (!runs.value) return <Failure error={runs.error} retry={runs.reload} />;
  if (runs.open) return <OpenRun key={runs.open.id} run={runs.open} />;
  return (
    <div class="stack agents">
      <NewRun conversation={id} onStart={runs.reload} />
      {runs.value.length > 0 && <h3>{t("earlier")}</h3>}
      {runs.value.map((run) => (
        <EarlierRun key={run.id} run={run} />
      ))}
    </div>
  );
}

function NewRun({ conversation, onStart }: { conversation: string; onStart(): void }) {
  const agents = useLoaded(listAgents, []);
  const [picked, pick] = useState("editor");
  const chosen = agents.value?.some((agent) => agent.id === picked) ? picked : "editor";
  const task = stored<string>(`task:${conversation}`);
  const work = useWork();

  async function start() {
    await startRun(conversation, { agent: chosen, task: task.value ?? "" });
    task.set(undefined);
    onStart();
  }

  function saved(id: string) {
    pick(id);
    agents.reload();
  }
  const edit = (agent?: Agent) =>
    overlay((close) => <AgentDialog agent={agent} onSaved={saved} onClose={close} />);

  return (
    <form class="stack" onSubmit={submitting(() => work.run(start))}>
      <p class="muted">{t("intro")}</p>
      {models.value?.length === 0 && (
        <Notice text={t("needsModel")}>
          <AddModel />
        </Notice>
      )}
      <div class="agent-list" role="radiogroup" aria-label={t("agent")}>
        {agents.value?.map((agent) => {
          const ready = readyMade(agent.id);
          return (
            <div key={agent.id} class="agent">
              <label>
                <input
                  type="radio"
                  name="agent"
                  checked={agent.id === chosen}
                  onChange={() => pick(agent.id)}
                />
                <strong>{nameOf(agent)}</strong>
                <span class="muted">{ready ? t(`${ready}Text`) : agent.description}</span>
              </label>
              <IconButton
                icon={Pencil}
                label={t(ready ? "adapt" : "edit", { agent: nameOf(agent) })}
                onClick={() => edit(agent)}
              />
            </div>
          );
        })}
      </div>
      <Field label={t("task")}>
        {(tie) => (
          <textarea
            {...tie}
            required
            rows={4}
            dir="auto"
            placeholder={t("taskExample")}
            value={task.value ?? ""}
            onInput={(event) => task.set(event.currentTarget.value || undefined)}
          />
        )}
      </Field>
      <Failure error={agents.error ?? work.error} />
      <div class="row">
        <Button kind="quiet" icon={Plus} onClick={() => edit()}>
          {t("newAgent")}
        </Button>
        <span class="spacer" />
        <Button kind="primary" type="submit" aria-disabled={work.busy}>
          {t("start")}
        </Button>
      </div>
    </form>
  );
}

function EarlierRun({ run }: { run: RunStatus }) {
  const [open, setOpen] = useState(false);
  const { change_id: change } = run;
  const takeBack = (id: string) =>
    attempt(() => undo(run.conversation_id, id).then(() => toast(t("undone"))));
  return (
    <details class="earlier-run" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span class="clipped" dir="auto">
          {run.task || nameOf(run.agent)}
        </span>
        <span class="muted">
          {nameOf(run.agent)} · {t(run.state === "applied" ? "applied" : "discarded")} ·{" "}
          {formatMoment(run.started)}
        </span>
      </summary>
      {open && <Log run={run} />}
      {change && <Button onClick={() => takeBack(change)}>{t("undo")}</Button>}
    </details>
  );
}
