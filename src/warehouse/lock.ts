import { closeSync, openSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { SequelaError } from "../support/errors.ts";

const SQLITE_BUSY = 5;

function inodeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ino;
}

/**
 * Keeps other imports out of `path`, or refuses if one is running. Node has no file locks, so SQLite takes one on an empty
 * file: the system releases it when its holder dies, and a killed import never blocks the next.
 */
export async function lockWarehouse(path: string): Promise<Disposable> {
  const { DatabaseSync } = await import("node:sqlite");
  const lockPath = join(dirname(path), `.${basename(path)}.lock`);
  const refusal = new SequelaError(`Another import into ${path} is running. Try again when it has finished.`);
  // Closing any descriptor of a file drops this process's locks on it, so one that exists is not opened here.
  if (inodeOf(lockPath) === undefined) closeSync(openSync(lockPath, "a", 0o600));
  const inode = inodeOf(lockPath);
  using stack = new DisposableStack();
  const lock = stack.use(new DatabaseSync(lockPath));
  try {
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (error) {
    throw (error as { errcode?: number }).errcode === SQLITE_BUSY ? refusal : error;
  }
  // The last holder may have removed the file between its opening and its locking here.
  if (inodeOf(lockPath) !== inode) throw refusal;
  stack.defer(() => rmSync(lockPath, { force: true }));
  return stack.move();
}
