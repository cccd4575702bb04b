import { SequelaError } from "../support/errors.ts";
import type { Progress } from "../support/task.ts";
import { type Job, type Outcome, runJob } from "./jobs.ts";
import { messageOf, noticeTask } from "./messages.ts";
import type { Message } from "./state.ts";

// A job has a process to itself, so that Cancel stops it at once and no failure can take the app with it.

export type JobEvent = { progress: Progress } | { outcome: Outcome; notices: Message[] } | { failure: Message };

const MILLISECONDS_BETWEEN_REPORTS = 100;

const send = (event: JobEvent): unknown => process.send?.(event);

let nextReport = 0;
function onProgress(progress: Progress): void {
  if (performance.now() < nextReport) return;
  nextReport = performance.now() + MILLISECONDS_BETWEEN_REPORTS;
  send({ progress });
}

process.once("disconnect", () => process.kill(process.pid, "SIGKILL"));
process.once("message", (job: Job) => {
  const notices: Message[] = [];
  runJob(job, { onProgress, ...noticeTask(notices) }).then(
    (outcome) => send({ outcome, notices }),
    (error) => send({ failure: messageOf(error instanceof SequelaError ? error.wording : error.message) }),
  );
});
