import { createRequire } from "node:module";
import { freemem, totalmem } from "node:os";
import { SequelaError } from "./errors.ts";
import { type NameOption, type Wording, worded } from "./option-names.ts";

const UNIT_PREFIXES = "kmgt";
const SHARE_OF_MACHINE = 0.8;
/** Beyond this share of what may be used, garbage is not left to wait for V8, which knows nothing of the limit. */
const TIGHT = 0.75;
/** Growth, as a share of the same, that is worth another collection. */
const WORTH_COLLECTING = 0.02;
/** What may be taken unseen between two looks at the memory. */
const RESERVE = 24e6;

let collect: (() => void) | undefined;
let usedAfterCollection = 0;
let machine: number | undefined;

/** The bytes in a size such as "4GB" or "512 MiB". NaN for other text. */
export function bytesOf(size: number | string): number {
  if (typeof size === "number") return size;
  const [, amount, prefix, binary] = /^\s*(\d+(?:\.\d+)?)\s*([kmgt])(i?)b?\s*$/.exec(size.toLowerCase()) ?? [];
  return Math.floor(Number(amount) * (binary ? 1024 : 1000) ** (UNIT_PREFIXES.indexOf(prefix) + 1));
}

/** The bytes that a job may use in all: the limit given, and never more than most of the machine's or container's. */
export function memoryBudget(limit?: number): number {
  machine ??= Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  return Math.floor(Math.min(machine * SHARE_OF_MACHINE, limit ?? machine));
}

/** The budget, or less while other programs hold the memory. Only Linux counts its file cache as free. */
function memoryWithinReach(limit?: number): number {
  const free = process.platform === "linux" ? freemem() : Number.POSITIVE_INFINITY;
  return Math.min(memoryBudget(limit), process.memoryUsage.rss() + free * SHARE_OF_MACHINE);
}

function memoryTaken(): number {
  return process.memoryUsage.rss() + RESERVE;
}

export function collectGarbage(): void {
  if (!collect) {
    const require = createRequire(import.meta.url);
    require("node:v8").setFlagsFromString("--expose-gc");
    collect = require("node:vm").runInNewContext("gc") as () => void;
  }
  collect();
  // Dead arrays are freed in the background, and a collection first waits for those of the one before.
  collect();
  usedAfterCollection = memoryTaken();
}

function printBytes(bytes: number): string {
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`;
}

function shortage(limit: number | undefined, option: NameOption): string {
  const [reach, budget] = [memoryWithinReach(limit), memoryBudget(limit)];
  if (reach < budget) return `other programs leave ${printBytes(reach)}. Stop some of them`;
  const more = budget < memoryBudget() ? `Raise ${option("memoryLimit")}` : "Use a machine with more memory";
  return `the limit is ${printBytes(budget)}. ${more}`;
}

/** Whether `bytes` more can be had, if need be by collecting garbage. */
function makeRoom(bytes: number, limit?: number): boolean {
  const [reach, used] = [memoryWithinReach(limit), memoryTaken()];
  usedAfterCollection = Math.min(usedAfterCollection, used);
  const hasGrown = used - usedAfterCollection > WORTH_COLLECTING * reach;
  if (used + bytes > (hasGrown ? TIGHT * reach : reach)) collectGarbage();
  return memoryTaken() + bytes <= reach;
}

/** What may be used beyond the memory already in use. */
export function memoryLeft(limit?: number): number {
  return Math.max(0, memoryWithinReach(limit) - memoryTaken());
}

/** Refuses a step that needs `bytes` more than are left, before it begins. `cure` completes "Raise the limit, or…". */
export function checkFits(step: string, bytes: number, cure: Wording, limit?: number): void {
  if (makeRoom(bytes, limit)) return;
  const needed = printBytes(bytes + memoryTaken());
  throw new SequelaError(
    (option) =>
      `${step} needs at least ${needed} of memory, and ${shortage(limit, option)}, or ${worded(cure, option)}.`,
  );
}

/** Stops a stage that has outgrown the limit, although it was expected to fit. */
export function watchMemory(stage: string, limit?: number): void {
  if (makeRoom(0, limit)) return;
  throw new SequelaError(
    (option) => `${stage} ran out of memory: ${shortage(limit, option)}, or give it fewer patients.`,
  );
}
