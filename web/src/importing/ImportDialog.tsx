import { type Signal, signal } from "@preact/signals";
import { listen } from "../api/events";
import { importFile } from "../api/imports";
import type { ImportReport } from "../api/types";
import { reword } from "../base/wording";
import { bookmarkOf } from "../chat/thread";
import { Button } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { Failure, Notice } from "../parts/Notice";
import { overlay } from "../parts/Overlay";
import { toast } from "../parts/Toast";
import { titleOf } from "../sidebar/conversationMenu";
import { gather, type Source, type Upload } from "./gathering";
import { t } from "./strings";
import "./import.css";

type Progress = { step: "waiting" | "uploading" | "reading"; share: number };

interface Job {
  upload: Upload;
  file?: File;
  state: Signal<Progress | { report: ImportReport } | { error: unknown }>;
}

async function run(job: Job, prune: boolean) {
  const { state } = job;
  const stop = listen("import", ({ name, done, total }) => {
    if (name === job.file?.name) state.value = { step: "reading", share: done / (total || 1) };
  });
  try {
    job.file ??= await job.upload.pack();
    const report = await importFile(job.file, prune, (share) => (state.value = { step: "uploading", share }));
    state.value = { report };
  } catch (error) {
    state.value = { error };
  }
  stop();
}

export async function importFiles(sources: Source[]) {
  const jobs: Job[] = gather(sources).map((upload) => ({
    upload,
    state: signal({ step: "waiting", share: 0 }),
  }));
  const show = () => overlay((close) => <ImportDialog jobs={jobs} onClose={close} />);
  show();
  for (const job of jobs) await run(job, false);
  // The dialog may have been closed meanwhile. Only bad news is worth opening it again.
  const clean = jobs.every(({ state: { value } }) => "report" in value && !value.report.skipped.length);
  if (!clean) show();
  else if (!document.querySelector(".import-job")) toast(t("finished"));
}

function ImportDialog({ jobs, onClose }: { jobs: Job[]; onClose(): void }) {
  const first = jobs.flatMap(({ state: { value } }) =>
    "report" in value ? value.report.conversations : [],
  )[0];
  const working = jobs.some(({ state }) => "step" in state.value);
  function open() {
    if (first?.kind === "book") bookmarkOf(first.id).set({ index: 0, offset: 0 });
    onClose();
  }
  return (
    <Dialog title={t("title")} onClose={onClose}>
      <div class="stack">
        {jobs.map((job) => (
          <JobView key={job} job={job} />
        ))}
        {!working && (
          <div class="row">
            <span class="spacer" />
            <Button onClick={onClose}>{t("done")}</Button>
            {first && (
              <a class="button primary" href={`/c/${first.id}`} onClick={open}>
                <span class="clipped">{t("open", { title: titleOf(first) })}</span>
              </a>
            )}
          </div>
        )}
      </div>
    </Dialog>
  );
}

function JobView({ job }: { job: Job }) {
  const { value } = job.state;
  return (
    <div class="import-job" aria-live="polite">
      <h3 class="clipped">{job.upload.name}</h3>
      {"step" in value && (
        <label class="muted">
          {t(value.step)}
          <progress value={value.share} />
        </label>
      )}
      {"error" in value && <Failure error={value.error} />}
      {"report" in value && <Report report={value.report} onPrune={() => run(job, true)} />}
    </div>
  );
}

const COUNTS = ["updated", "filled_attachments", "missing_attachments", "left_out", "pruned"] as const;

function Report({ report, onPrune }: { report: ImportReport; onPrune(): void }) {
  const { conversations, skipped } = report;
  const over = skipped.filter(({ kind }) => kind === "over_limit");
  const count = conversations.length;
  const imported = conversations.every(({ kind }) => kind === "book") ? "importedBooks" : "imported";
  return (
    <>
      <p>{count ? t(imported, { count }) : t("nothing")}</p>
      {COUNTS.map((name) => report[name] > 0 && <p key={name}>{t(name, { count: report[name] })}</p>)}
      {over.length > 0 && (
        <Notice
          text={t("overLimit", { count: over.reduce((sum, one) => sum + Number(one.values?.count), 0) })}
        >
          <Button onClick={onPrune}>{t("importAnyway")}</Button>
        </Notice>
      )}
      {skipped.length > 0 && (
        <details open={skipped.length <= 5}>
          <summary>{t("skipped", { count: skipped.length })}</summary>
          <ul>
            {skipped.map((one) => (
              <li key={one}>
                {one.name} <span class="muted">{reword(one, one.reason ?? "")}</span>
              </li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}
