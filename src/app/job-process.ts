import { fork } from "node:child_process";
import { once } from "node:events";
import { packageFile } from "../support/package-files.ts";
import type { Progress } from "../support/task.ts";
import { deferUntilExit } from "../support/temporary.ts";
import type { JobEvent } from "./job.worker.ts";
import type { Job } from "./jobs.ts";

const DIED = "The work stopped before its end, most likely for lack of memory. Close other programs, or try less data.";

interface Surroundings {
  /** The folder from which its inputs are named, and the one for its temporary files. */
  cwd: string;
  scratch: string;
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

/** Runs a job in a process of its own, and gives its last event once that process is gone. */
export async function runInProcess(
  job: Job,
  { cwd, scratch, signal, onProgress }: Surroundings,
): Promise<Exclude<JobEvent, { progress: Progress }>> {
  const env = { ...process.env, TMPDIR: scratch, TEMP: scratch, TMP: scratch };
  const child = fork(packageFile("dist/job.worker.js"), {
    cwd,
    env,
    execArgv: [],
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const stop = (): unknown => child.kill("SIGKILL");
  using _stopping = deferUntilExit(stop);
  signal.addEventListener("abort", stop);
  if (signal.aborted) stop();
  let last: Exclude<JobEvent, { progress: Progress }> = { failure: [DIED] };
  child.on("message", (event: JobEvent) => {
    if ("progress" in event) return onProgress(event.progress);
    last = event;
    stop();
  });
  // A process that was stopped at once cannot be sent to.
  child.send(job, () => {});
  await once(child, "exit");
  return last;
}
