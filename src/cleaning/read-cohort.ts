import { existsSync } from "node:fs";
import { BUILT_IN_GROUPS, isBuiltIn } from "../codes/vocabulary.ts";
import type { Cohort, CohortSummary } from "../cohort/cohort.ts";
import { checkExists } from "../input/files/file-kind.ts";
import type { GrouperFile } from "../input/grouper-file.ts";
import { type Input, located, type Scanned, scanInput } from "../input/read-records.ts";
import type { ReadOptions } from "../input/source/options.ts";
import type { CodeName } from "../input/source/source.ts";
import { missedRoles } from "../input/unused-columns.ts";
import { SequelaError } from "../support/errors.ts";
import type { Task } from "../support/task.ts";
import { firstFew, withCommas } from "../support/wording.ts";
import { buildCohort } from "./build-cohort.ts";
import { type CohortFacts, noticesFor } from "./notices.ts";
import { checkAgainstItself } from "./self-checks.ts";

/** A cohort, which may be empty, and how its input was taken. */
export interface Reading extends Pick<Scanned, "format" | "tables"> {
  cohort: Cohort;
}

/** The file that `group` names, if it names one. */
export async function grouperFor({ group, coding }: ReadOptions): Promise<GrouperFile | undefined> {
  if (coding || group === undefined || group === "category" || group === "code" || isBuiltIn(group)) return undefined;
  if (!existsSync(group))
    throw new SequelaError(
      (option) =>
        `${option("group")} takes category, code, ${BUILT_IN_GROUPS.join(", ")} or a file, and there is no file ${group}.`,
    );
  return (await import("../input/grouper-file.ts")).readGrouper(group);
}

/** In order of size, so that the same input gives the same summary. */
function bySize(excluded: Record<string, number>): Record<string, number> {
  return Object.fromEntries(Object.entries(excluded).sort(([a, many], [b, more]) => more - many || (a < b ? -1 : 1)));
}

export function exclusionsInWords(excluded: Record<string, number>): string {
  return Object.entries(excluded)
    .map(([reason, count]) => `${reason} (${withCommas(count)})`)
    .join(", ");
}

/** What a reading has besides the records. */
interface ReadingExtras {
  grouper?: GrouperFile;
  /** Names that came with the data. */
  fromData?: CodeName[];
  mayBeNumbered?: boolean;
}

/** Names the items, orders the exclusions, and tells what was decided. */
export async function finishReading(
  facts: CohortFacts,
  { grouper, fromData = [], mayBeNumbered }: ReadingExtras,
  options: ReadOptions & Task,
): Promise<void> {
  facts.summary.excluded = bySize(facts.summary.excluded);
  if (grouper || fromData.length > 0 || options.names !== undefined) {
    const { nameItems } = await import("../input/names.ts");
    facts.vocabulary.names = await nameItems(facts.vocabulary, fromData, grouper?.names, options);
  }
  for (const notice of noticesFor(facts, mayBeNumbered, options)) options.onNotice?.(notice);
}

/** Tells what was excluded from the input called `name`, or refuses it if nothing is left. */
export function reportExclusions({ rows, excluded }: CohortSummary, name: string, task: Task): void {
  const reasons = exclusionsInWords(excluded);
  if (rows === 0 && !reasons) throw new SequelaError(`There are no diagnoses in ${name}.`);
  if (rows === 0) {
    throw new SequelaError(
      `No diagnosis in ${name} is left after excluding: ${reasons}. \`sequela inspect\` shows how it was read.`,
    );
  }
  if (reasons) task.onNotice?.(`Excluded: ${reasons}.`);
}

/** Reads the input as `readCohort` does, but also tells how, and does not mind if nothing is left. */
export async function readInput(input: Input, options: ReadOptions & Task): Promise<Reading> {
  options.signal?.throwIfAborted();
  if (options.names !== undefined) checkExists(options.names, "names file");
  const grouper = await grouperFor(options);
  await using scanned = await scanInput(input, options);
  const { format, tables, raw, unordered, mayBeNumbered, names, codeSystem } = scanned.value;
  const cohort = await buildCohort(raw, {
    ...options,
    codeSystem: (options.codeSystem ?? "auto") === "auto" ? codeSystem : options.codeSystem,
    layout: tables[0].layout,
    unordered,
    mayBeNumbered,
    grouper: grouper?.pairs,
  }).catch(async (error) => Promise.reject(await located(error, scanned.value)));
  checkAgainstItself(cohort, tables[0].layout, options);
  const isMixed = cohort.versions !== undefined;
  for (const notice of missedRoles(tables[0], isMixed, options.map)) options.onNotice?.(notice);
  await finishReading(cohort, { grouper, fromData: await names?.(), mayBeNumbered }, options);
  return { cohort, format, tables };
}

/** Reads diagnosis records, from files or from memory, into a cohort. Every row is used or counted as excluded. */
export async function readCohort(input: Input, options: ReadOptions & Task = {}): Promise<Cohort> {
  const { cohort, tables } = await readInput(input, options);
  const names = tables.map((table) => table.name);
  reportExclusions(cohort.summary, firstFew(names, 3), options);
  return cohort;
}
