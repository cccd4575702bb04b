import type { Kind } from "../codes/kinds.ts";
import { ROWS_ON_SCREEN } from "../codes/variety.ts";
import type { Vocabulary } from "../codes/vocabulary.ts";
import type { Cohort, CohortSummary } from "../cohort/cohort.ts";
import { filterCohort } from "../cohort/filter.ts";
import { STRATA_OPTIONS } from "../cohort/options.ts";
import { stratify, stratumColumn } from "../cohort/strata.ts";
import { mixedVersionsCaution } from "../mining/mixed-versions.ts";
import { type AppliedThresholds, MINING_OPTIONS } from "../mining/options.ts";
import type { Given } from "../options/declare.ts";
import { parseOptions, type Settled } from "../options/parse.ts";
import { type Cell, rowAt, selectRows, type Table } from "../output/table.ts";
import { checkColumns, type RulesToShow, tabulateRules } from "../rules/columns.ts";
import type { MeasureName } from "../rules/measures.ts";
import { mineCohort } from "../rules/mine-cohort.ts";
import type { MinedRules } from "../rules/mine-rules.ts";
import { COLUMN_OPTIONS } from "../rules/options.ts";
import { ruleCount } from "../rules/rule-set.ts";
import { rulesToShow, strataToShow } from "../rules/shown-rules.ts";
import { mineStrata, unionOfRules } from "../rules/strata.ts";
import { SPARK_OPTIONS } from "../spark/options.ts";
import type { ItemWeights } from "../weights/item-weights.ts";
import { WEIGHT_OPTIONS } from "../weights/options.ts";
import { resolveWeights } from "../weights/resolve.ts";
import { COHORT_OPTIONS, type CohortInput, codesKeptApart, loadUnfiltered } from "./load-cohort.ts";

const PAIRS_ON_SCREEN = 100;

export const MINE_OPTIONS = {
  ...MINING_OPTIONS,
  ...STRATA_OPTIONS,
  ...COLUMN_OPTIONS,
  ...WEIGHT_OPTIONS,
  ...COHORT_OPTIONS,
  ...SPARK_OPTIONS,
};

export type MineOptions = Given<typeof MINE_OPTIONS>;
type Options = Settled<typeof MINE_OPTIONS>;

/** One row of the result. It has the columns that were asked for, by default these and the other usual measures. */
export type Rule = { antecedent: string[]; consequent: string[]; kind: Kind } & Record<MeasureName, number> &
  Record<string, Cell>;

/** Iterate for one object a rule, or pass `table` to `writeTable`, which makes no objects. */
export interface MineResult extends Iterable<Rule> {
  table: Table;
  /** How many rules qualify. The table has them all, unless `show` was given. */
  total: number;
  /** With `show`: how many of them are significant and better than every shorter rule. */
  notable?: number;
  basketCount: number;
  /** Absent with `by`, where each stratum has its own. */
  thresholds?: AppliedThresholds;
  strata: { label: string; basketCount: number; thresholds: AppliedThresholds }[];
  weights: ItemWeights["mode"];
  cohort: CohortSummary;
}

type Findings = Omit<MineResult, "table" | typeof Symbol.iterator> & { shown: RulesToShow };

interface MinedWhole extends MinedRules {
  vocabulary: Vocabulary;
  summary: CohortSummary;
  weights: ItemWeights["mode"];
}

function findingsOf(mined: MinedWhole, options: Options, cohort?: Cohort): Findings {
  const { vocabulary, thresholds, weights, summary } = mined;
  const { rules, notable } = rulesToShow(mined.rules, vocabulary, options);
  const shown = { rules, cohort, vocabulary, strata: [] };
  const { basketCount } = mined.rules;
  return {
    shown,
    total: ruleCount(mined.rules),
    notable,
    basketCount,
    thresholds,
    strata: [],
    weights,
    cohort: summary,
  };
}

async function findRules(input: CohortInput, options: Options): Promise<Findings> {
  if (options.engine === "spark") {
    const { mineOnSpark } = await import("../spark/mine-on-spark.ts");
    return findingsOf(
      await mineOnSpark(input, { ...options, basketsOnly: true, keepApart: codesKeptApart(options) }),
      options,
    );
  }
  const whole = await loadUnfiltered(input, {
    ...options,
    basketsOnly: options.knowledge !== "links",
    stratum: stratumColumn(options.by),
  });
  const cohort = filterCohort(whole, options);
  const { vocabulary, summary } = cohort;
  const labels = options.by === undefined ? undefined : stratify(cohort, options.by, options.ageBands);
  const { mode, values } = await resolveWeights(cohort, options, whole);
  if (!labels) {
    const mined = await mineCohort(cohort, values, options);
    return findingsOf({ ...mined, vocabulary, summary, weights: mode }, options, cohort);
  }
  const mined = await mineStrata(cohort, labels, values, options);
  const aligned = await strataToShow(cohort, mined, options);
  return {
    shown: { ...aligned, cohort, vocabulary },
    total:
      options.show === undefined
        ? ruleCount(aligned.rules)
        : unionOfRules(mined.map(({ rules }) => rules)).counts.length,
    basketCount: aligned.rules.basketCount,
    strata: mined.map(({ label, rules, thresholds }) => ({ label, basketCount: rules.basketCount, thresholds })),
    weights: mode,
    cohort: summary,
  };
}

/** Finds the association rules of a set of diagnosis records. */
export async function mine(input: CohortInput, given?: MineOptions): Promise<MineResult> {
  const parsed = parseOptions("mine", MINE_OPTIONS, given);
  const options = parsed.highlights
    ? { ...parsed, show: parsed.show ?? (parsed.pairs ? PAIRS_ON_SCREEN : ROWS_ON_SCREEN) }
    : parsed;
  checkColumns(options, options.by !== undefined);
  const { shown, ...facts } = await findRules(input, options);
  const caution = mixedVersionsCaution(shown.vocabulary.coding);
  if (caution)
    options.onNotice?.((option) => `${caution} Leave out ${option({ convert: "none" })} to make them one vocabulary.`);
  const whole = await tabulateRules(shown, options);
  const rows = Math.min(options.show ?? whole.rowCount, whole.rowCount);
  const table =
    rows < whole.rowCount
      ? selectRows(
          whole,
          Int32Array.from({ length: rows }, (_, row) => row),
        )
      : whole;
  return {
    ...facts,
    table,
    *[Symbol.iterator]() {
      for (let row = 0; row < table.rowCount; row++) yield rowAt(table, row) as Rule;
    },
  };
}
