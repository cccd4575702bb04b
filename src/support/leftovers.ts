// A run that is killed outright cannot clean up. So each temporary name says whose it is, and a later run removes it.
import { lstatSync, readdirSync, rmSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";

const MARK = /^\.?sequela-([\da-f]{8})-(\d+)-/;
/** Another machine's or container's processes cannot be seen, so their files are left until they are this old. */
const ABANDONED_MILLISECONDS = 7 * 24 * 60 * 60 * 1000;

/** Tells apart the places in which one process id means different processes. */
function thisMachine(): string {
  const container = statSync("/proc/self/ns/pid", { throwIfNoEntry: false })?.ino;
  let hash = 0;
  for (const byte of Buffer.from(`${hostname()} ${container}`)) hash = (Math.imul(hash, 31) + byte) >>> 0;
  return hash.toString(16).padStart(8, "0");
}

/** What the name of each of this process's temporary folders and drafts begins with. */
export function ownMark(): string {
  return `sequela-${thisMachine()}-${process.pid}-`;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

/** What cannot be listed or removed is no reason to fail the work at hand. */
function attempt(action: () => void): void {
  try {
    action();
  } catch {}
}

/** Removes from the folder what this user's dead runs left there. */
export function clearLeftovers(folder: string): void {
  const here = thisMachine();
  function clear(name: string): void {
    const [, machine, pid] = MARK.exec(name) ?? [];
    if (!machine) return;
    const path = join(folder, name);
    const { uid, mtimeMs } = lstatSync(path);
    const isDead = machine === here ? !isRunning(Number(pid)) : Date.now() - mtimeMs > ABANDONED_MILLISECONDS;
    if (isDead && uid === (process.getuid?.() ?? uid)) rmSync(path, { recursive: true, force: true });
  }
  attempt(() => {
    for (const name of readdirSync(folder)) attempt(() => clear(name));
  });
}
