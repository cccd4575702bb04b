import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { packageFile } from "./package-files.ts";
import type { Task } from "./task.ts";

/** Runs what the build made of `NAME.worker.ts`, without the host program's flags, which a thread may refuse. */
export function startWorker(name: string, workerData?: unknown): Worker {
  return new Worker(packageFile(`dist/${name}.worker.js`), { workerData, execArgv: [] });
}

/** Does `own` while each of the workers makes its one answer, and gives all the results, its own first. */
export async function alongside<T>(workers: Worker[], own: () => Promise<T>, { signal }: Task): Promise<T[]> {
  await using stack = new AsyncDisposableStack();
  const answers = workers.map(async (worker): Promise<T> => (await once(stack.use(worker), "message", { signal }))[0]);
  return await Promise.all([own(), ...answers]).finally(() => signal?.throwIfAborted());
}
