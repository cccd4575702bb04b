import type { Task } from "../options/common.ts";
import { asFlags } from "../support/option-names.ts";
import type { Progress } from "../support/task.ts";

const QUIET_MILLISECONDS = 400;
const REDRAW_MILLISECONDS = 80;
const BAR_WIDTH = 24;

let progressIsShown = false;
let nextRedraw = QUIET_MILLISECONDS;

export function clearProgress(): void {
  if (progressIsShown) process.stderr.write("\r\x1b[K");
  progressIsShown = false;
}

function showProgress({ stage, fraction }: Progress): void {
  if (performance.now() < nextRedraw) return;
  nextRedraw = performance.now() + REDRAW_MILLISECONDS;
  const bar =
    fraction === undefined
      ? "…"
      : ` ${"█".repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, "░")} ${Math.floor(fraction * 100)}%`;
  process.stderr.write(`\r\x1b[K${stage}${bar}`);
  progressIsShown = true;
}

/** Control characters in users' text could otherwise drive the terminal. */
function printable(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, "\ufffd");
}

/** Prints a line to standard error, where it cannot mix with results. */
export function notify(message: string): void {
  clearProgress();
  process.stderr.write(`${printable(message)}\n`);
}

/** Prints a result for people to standard output. */
export function print(text: string): void {
  clearProgress();
  process.stdout.write(`${printable(text)}\n`);
}

/** Notices on standard error, with progress where that is a terminal. */
export function terminalTask(): Task {
  return { onNotice: notify, nameOption: asFlags, onProgress: process.stderr.isTTY ? showProgress : undefined };
}
