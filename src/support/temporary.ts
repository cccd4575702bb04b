import { mkdtempDisposableSync, rmSync } from "node:fs";
import { chmod, chown, realpath, rename, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { SequelaError } from "./errors.ts";
import { clearLeftovers, ownMark } from "./leftovers.ts";

const OWNER_ONLY = 0o600;
const FOR_OTHERS = 0o007;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const cleanUps = new Set<() => void>();

function cleanUpAll(): void {
  for (const cleanUp of [...cleanUps].reverse()) cleanUp();
}

/** Dies of the signal as Node would have, unless the host program handles it. */
function onStopSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 1) return;
  cleanUpAll();
  listen("off");
  process.kill(process.pid, signal);
}

function listen(action: "on" | "off"): void {
  process[action]("exit", cleanUpAll);
  for (const signal of STOP_SIGNALS) process[action](signal, onStopSignal);
}

/**
 * Runs `cleanUp` on disposal, or sooner if the process ends, which `using` alone would miss. Signals are caught only
 * while there is something to clean up, so Ctrl-C otherwise stops even a busy loop at once.
 */
export function deferUntilExit(cleanUp: () => void): Disposable {
  if (cleanUps.size === 0) listen("on");
  cleanUps.add(cleanUp);
  return {
    [Symbol.dispose]() {
      cleanUp();
      cleanUps.delete(cleanUp);
      if (cleanUps.size === 0) listen("off");
    },
  };
}

/** A folder that only this user can read, removed on disposal, and also on Ctrl-C. Those of killed runs go now. */
export function privateFolder(): Disposable & { path: string } {
  clearLeftovers(tmpdir());
  let remove: (() => void) | undefined;
  // Signals are caught before the folder exists, so that none can leave it behind.
  using stack = new DisposableStack();
  const removal = stack.use(deferUntilExit(() => remove?.()));
  const folder = mkdtempDisposableSync(join(tmpdir(), ownMark()));
  remove = folder.remove;
  stack.move();
  return { ...removal, path: folder.path };
}

export function diskIsFull(folder: string): SequelaError {
  const elsewhere = folder === tmpdir() ? ", or set TMPDIR to a folder on another disk" : "";
  return new SequelaError(
    `The disk that holds ${folder} is full, and no file was changed. Free some room${elsewhere}.`,
  );
}

/** Refuses, before any long work, a path that no file can be written to. */
export async function checkWritable(path: string): Promise<void> {
  const [existing, folder] = await Promise.all([path, dirname(path)].map((each) => stat(each).catch(() => undefined)));
  if (!folder?.isDirectory()) throw new SequelaError(`Cannot write ${path}: create the folder ${dirname(path)} first.`);
  if (existing?.isDirectory()) throw new SequelaError(`Cannot write ${path}: it is a folder. Give a file's name.`);
}

/**
 * Writes a file whole or not at all: `write` fills a draft beside it, which then takes its place. Unless it is `shared`,
 * it is for its owner alone, or for the group to which the file that it replaces was opened.
 */
export async function writeAtomically<T>(
  path: string,
  write: (draft: string) => Promise<T>,
  { shared = false }: { shared?: boolean } = {},
): Promise<T> {
  await checkWritable(path);
  const existing = await stat(path).catch(() => undefined);
  // A device or a pipe, such as /dev/null, must be written to, never replaced.
  if (existing && !existing.isFile()) return write(path);
  const target = existing ? await realpath(path) : path;
  clearLeftovers(dirname(target));
  const draft = join(dirname(target), `.${ownMark()}${Math.random().toString(36).slice(2)}.${basename(target)}`);
  using _removal = deferUntilExit(() => rmSync(draft, { force: true }));
  await writeFile(draft, "", { flag: "wx", mode: shared && !existing ? undefined : OWNER_ONLY });
  const result = await write(draft).catch((error: NodeJS.ErrnoException) =>
    Promise.reject(error?.code === "ENOSPC" ? diskIsFull(dirname(target)) : error),
  );
  // A file that everyone may read was left so by default, not by choice.
  if (existing && (shared || !(existing.mode & FOR_OTHERS))) {
    // Only a member may give a file to a group. The permissions must not pass to another.
    const keptGroup = await chown(draft, -1, existing.gid).then(
      () => true,
      () => false,
    );
    if (keptGroup || shared) await chmod(draft, existing.mode);
  }
  await rename(draft, target);
  return result;
}
