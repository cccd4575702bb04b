import { closeSync, openSync, readdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { SequelaError } from "../support/errors.ts";

function inodeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ino;
}

/** What `writeAtomically` had begun when an earlier import was killed. With the lock held, it is no one's. */
function removeDrafts(path: string): void {
  for (const name of readdirSync(dirname(path))) {
    if (/^\.\d+-[\da-z]+\.(.+)$/.exec(name)?.[1] === basename(path)) rmSync(join(dirname(path), name));
  }
}

/**
 * Runs `work` unless another import into `path` is running. Node has no file locks, so SQLite takes one on an empty
 * file: the system releases it when its holder dies, and a killed import never blocks the next.
 */
export async function whileLocked<T>(path: string, work: () => Promise<T>): Promise<T> {
  const { default: Sqlite } = await import("libsql");
  const lockPath = join(dirname(path), `.${basename(path)}.lock`);
  const refusal = new SequelaError(`Another import into ${path} is running. Try again when it has finished.`);
  // Closing any descriptor of a file drops this process's locks on it, so one that exists is not opened here.
  if (inodeOf(lockPath) === undefined) closeSync(openSync(lockPath, "a", 0o600));
  const inode = inodeOf(lockPath);
  const lock = new Sqlite(lockPath);
  try {
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    // The last holder may have removed the file between its opening and its locking here.
    if (inodeOf(lockPath) !== inode) throw refusal;
  } catch (error) {
    lock.close();
    throw (error as { code?: string }).code === "SQLITE_BUSY" ? refusal : error;
  }
  try {
    removeDrafts(path);
    return await work();
  } finally {
    rmSync(lockPath, { force: true });
    lock.close();
  }
}
