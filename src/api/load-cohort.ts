import { type Input, type ReadOptions, readCohort } from "../cleaning/read-cohort.ts";
import { fullCodesNamed } from "../codes/grouping.ts";
import type { Vocabulary } from "../codes/vocabulary.ts";
import type { Cohort } from "../cohort/cohort.ts";
import { type CohortFilter, filterCohort, isFilteredInTime } from "../cohort/filter.ts";
import type { MiningOptions } from "../mining/options.ts";
import { SequelaError } from "../support/errors.ts";
import { flagOf } from "../support/option-checks.ts";
import type { Task } from "../support/task.ts";

/** A path, several paths, records in memory, or a cohort that has been read already. */
export type CohortInput = Input | Cohort;

export interface CohortOptions extends ReadOptions, CohortFilter {}

type CodeLists = Pick<MiningOptions, "antecedent" | "consequent" | "exclude">;

/** The options that are spent once the records are read. */
const READING_OPTIONS = [
  ...["map", "table", "codeSystem", "encoding", "skipBadRows", "dateOrder", "group", "names", "cohort"],
  ...["excludeOutpatient", "excludeUncured", "minVisits", "inpatientValues", "curedValues"],
] as (keyof ReadOptions)[];

/** By vocabulary, which a cohort shares with all that are filtered from it. */
const readWith = new WeakMap<Vocabulary, ReadOptions>();

function isCohort(input: CohortInput): input is Cohort {
  return typeof input === "object" && input !== null && "visitStarts" in input;
}

/** The full codes that any option names, which are to be kept apart from their categories. */
export function codesKeptApart(options: CohortOptions & CodeLists): string[] {
  const { keepApart, antecedent, consequent, exclude, indexDisease } = options;
  return fullCodesNamed(keepApart, antecedent, consequent, exclude, indexDisease);
}

function refuseToReadAgain({ vocabulary }: Cohort, options: ReadOptions): void {
  const earlier = readWith.get(vocabulary) ?? {};
  const changed = READING_OPTIONS.find(
    (name) => options[name] !== undefined && JSON.stringify(options[name]) !== JSON.stringify(earlier[name]),
  );
  if (!changed) return;
  throw new SequelaError(`${flagOf(changed)} cannot change a cohort that is read already. Give it to loadCohort.`);
}

/** As `loadCohort`, without applying the filters. */
export async function loadUnfiltered(input: CohortInput, options: CohortOptions & CodeLists & Task): Promise<Cohort> {
  if (isCohort(input)) {
    refuseToReadAgain(input, options);
    return input;
  }
  const cohort = await readCohort(input, { ...options, keepApart: codesKeptApart(options) });
  readWith.set(cohort.vocabulary, { ...options });
  return cohort;
}

/** For links and prediction, which apply the filters themselves, or an old disease would pass for new. */
export async function loadHistories(input: CohortInput, options: CohortOptions & CodeLists & Task): Promise<Cohort> {
  const cohort = await loadUnfiltered(input, options);
  if (!isFilteredInTime(cohort)) return cohort;
  throw new SequelaError(
    "Links and predictions need whole histories, and this cohort is filtered by age, period or index disease. " +
      "Give those options here, and not to loadCohort.",
  );
}

/** Reads, cleans and filters records. Every other job takes the result in place of its input, so they are read once. */
export async function loadCohort(input: CohortInput, options: CohortOptions & CodeLists & Task = {}): Promise<Cohort> {
  return filterCohort(await loadUnfiltered(input, options), options);
}
