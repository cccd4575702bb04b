import { readCohort } from "../cleaning/read-cohort.ts";
import { fullCodesNamed } from "../codes/grouping.ts";
import type { Vocabulary } from "../codes/vocabulary.ts";
import type { Cohort } from "../cohort/cohort.ts";
import { filterCohort, isFilteredInTime } from "../cohort/filter.ts";
import { FILTER_OPTIONS } from "../cohort/options.ts";
import type { Input } from "../input/read-records.ts";
import {
  CLEANING_OPTIONS,
  ITEM_OPTIONS,
  READ_OPTIONS,
  type ReadOptions,
  SOURCE_OPTIONS,
} from "../input/source/options.ts";
import { MINING_OPTIONS } from "../mining/options.ts";
import { RESOURCE_OPTIONS, TASK_OPTIONS } from "../options/common.ts";
import type { Given } from "../options/declare.ts";
import { parseOptions, type Settled } from "../options/parse.ts";
import { SequelaError } from "../support/errors.ts";

/** A path, several paths, records in memory, or a cohort that has been read already. */
export type CohortInput = Input | Cohort;

export const COHORT_OPTIONS = { ...FILTER_OPTIONS, ...READ_OPTIONS, ...TASK_OPTIONS };

const { antecedent, consequent, exclude } = MINING_OPTIONS;
/** The lists say which full codes to keep apart from their categories. */
const LOAD_OPTIONS = { antecedent, consequent, exclude, ...COHORT_OPTIONS };

export type CohortOptions = Given<typeof LOAD_OPTIONS>;
type Loading = Omit<Settled<typeof LOAD_OPTIONS>, "given">;

/** The options that are spent once the records are read. */
const READING_OPTIONS = Object.keys({ ...SOURCE_OPTIONS, ...ITEM_OPTIONS, ...CLEANING_OPTIONS }).filter(
  (key) => !(key in RESOURCE_OPTIONS),
) as (keyof ReadOptions)[];

/** By vocabulary, which a cohort shares with all that are filtered from it. */
const readWith = new WeakMap<Vocabulary, ReadOptions>();

function isCohort(input: CohortInput): input is Cohort {
  return typeof input === "object" && input !== null && "visitStarts" in input;
}

/** The full codes that any option names, which are to be kept apart from their categories. */
export function codesKeptApart(options: Loading): string[] {
  const { keepApart, antecedent, consequent, exclude, indexDisease } = options;
  return fullCodesNamed(keepApart, antecedent, consequent, exclude, indexDisease);
}

function refuseToReadAgain({ vocabulary }: Cohort, options: ReadOptions): void {
  const earlier = readWith.get(vocabulary) ?? {};
  const changed = READING_OPTIONS.find(
    (name) => options[name] !== undefined && JSON.stringify(options[name]) !== JSON.stringify(earlier[name]),
  );
  if (!changed) return;
  throw new SequelaError(
    (option) => `${option(changed)} cannot change a cohort that is read already. Give it to loadCohort.`,
  );
}

/** As `loadCohort`, without applying the filters. */
export async function loadUnfiltered(input: CohortInput, options: Loading): Promise<Cohort> {
  if (isCohort(input)) {
    refuseToReadAgain(input, options);
    return input;
  }
  const cohort = await readCohort(input, { ...options, keepApart: codesKeptApart(options) });
  readWith.set(cohort.vocabulary, { ...options });
  return cohort;
}

/** For links and prediction, which apply the filters themselves, or an old disease would pass for new. */
export async function loadHistories(input: CohortInput, options: Loading): Promise<Cohort> {
  const cohort = await loadUnfiltered(input, options);
  if (!isFilteredInTime(cohort)) return cohort;
  throw new SequelaError(
    "Links and predictions need whole histories, and this cohort is filtered by age, period or index disease. " +
      "Give those options here, and not to loadCohort.",
  );
}

/** Reads, cleans and filters records. Every other job takes the result in place of its input, so they are read once. */
export async function loadCohort(input: CohortInput, given?: CohortOptions): Promise<Cohort> {
  const options = parseOptions("loadCohort", LOAD_OPTIONS, given);
  return filterCohort(await loadUnfiltered(input, options), options);
}
