import type { Coding, Vocabulary } from "../codes/vocabulary.ts";
import type { Cohort } from "../cohort/cohort.ts";
import type { MiningOptions } from "../mining/options.ts";
import { parseSort, sortedRows } from "../output/sort.ts";
import { type Column, selectRows, type Table } from "../output/table.ts";
import { SequelaError } from "../support/errors.ts";
import type { Task } from "../support/task.ts";
import { ADJUSTED_COLUMNS, adjustedOddsRatios, possibleAdjustments, requireAdjustments } from "./adjusted-odds.ts";
import type { ColumnOptions } from "./options.ts";
import { type RuleSet, ruleCount, usedItems } from "./rule-set.ts";
import {
  NAME_COLUMNS,
  ODDS,
  RULE_COLUMNS,
  ruleTable,
  SIDE_COLUMNS,
  TESTS,
  USUAL_MEASURES,
  unknownColumn,
} from "./rule-table.ts";

/** Rules with the cohort that they were counted in, which rules from a cluster lack. */
export interface CountedRules {
  rules: RuleSet;
  cohort?: Cohort;
}

export interface RulesToShow extends CountedRules {
  vocabulary: Vocabulary;
  /** The same rules in the same order, counted in each stratum. */
  strata: (CountedRules & { label: string })[];
}

type Options = ColumnOptions & MiningOptions & Task;

const ADJUSTED = Object.keys(ADJUSTED_COLUMNS);

const STATISTICS = [
  ...ODDS,
  "risk_ratio",
  "risk_ratio_low",
  "risk_ratio_high",
  "chi_square",
  ...TESTS,
  "phi",
  "leverage",
  "conviction",
];
const KNOWN_COLUMNS = [...RULE_COLUMNS, ...ADJUSTED];
const TEXT_COLUMNS = [...SIDE_COLUMNS, ...NAME_COLUMNS, "kind"];
const ASCENDING = /^(?:antecedent$|consequent$|length|[pq]_value)/;

/** Refuses unknown columns before the data is read. Those of strata are known only afterwards. */
export function checkColumns({ columns, sort }: ColumnOptions, stratified: boolean): void {
  const sorted = sort === undefined ? [] : [parseSort(sort).column];
  const unknown = [...(columns ?? []), ...(stratified ? [] : sorted)].find((name) => !KNOWN_COLUMNS.includes(name));
  if (unknown !== undefined) throw unknownColumn(unknown, KNOWN_COLUMNS);
  if ([...NAME_COLUMNS, "kind"].includes(sorted[0]))
    throw new SequelaError(
      (option) => `${option("sort")} takes a measure, antecedent or consequent, not a name or a kind.`,
    );
}

function wantedColumns({ cohort, strata }: RulesToShow, options: Options): string[] {
  const { pairs, statistics, show } = options;
  const adjust = options.adjust ?? (pairs && !options.columns && cohort && possibleAdjustments(cohort).length > 0);
  const usual = strata.length > 0 ? USUAL_MEASURES.slice(0, 3) : USUAL_MEASURES;
  const isPairStudy = pairs && !options.columns;
  // The table on screen, and one of strata, have no room for more.
  const isTested = isPairStudy || (!options.columns && show === undefined && strata.length === 0);
  const columns = [
    ...(options.columns ?? [...SIDE_COLUMNS, ...usual]),
    ...(isPairStudy ? ["expected_count"] : []),
    ...(isTested ? ODDS : []),
    ...(adjust ? [...ODDS, ...ADJUSTED] : []),
    ...(statistics ? STATISTICS : []),
    ...(isTested ? TESTS : []),
  ];
  return [...new Set(columns)];
}

async function computeColumns(
  { rules, cohort }: CountedRules,
  wanted: string[],
  options: Options,
  texts: { names?: string[]; coding?: Coding } = {},
): Promise<Column[]> {
  const { columns } = ruleTable(rules, { columns: wanted.filter((name) => !ADJUSTED.includes(name)), ...texts });
  if (columns.length < wanted.length) {
    if (!cohort) throw new SequelaError("An adjusted odds ratio cannot be computed on Spark.");
    const estimates = await adjustedOddsRatios(rules, cohort, options);
    for (const [name, part] of Object.entries(ADJUSTED_COLUMNS)) {
      columns.push({ name, kind: "number", values: Float64Array.from(estimates, (estimate) => estimate[part]) });
    }
  }
  return wanted.flatMap((name) => columns.filter((column) => column.name === name));
}

/** Each measure is followed by its value in each stratum: `lift`, `lift_female`, `lift_male`. */
async function sideBySide(shown: RulesToShow, wanted: string[], options: Options, names?: string[]): Promise<Column[]> {
  const groups = (await computeColumns(shown, wanted, options, { names, coding: shown.vocabulary.coding })).map(
    (column) => [column],
  );
  const measures = wanted.filter((name) => !TEXT_COLUMNS.includes(name) && name !== "length");
  for (const stratum of shown.strata) {
    for (const column of await computeColumns(stratum, measures, options)) {
      groups[wanted.indexOf(column.name)].push({ ...column, name: `${column.name}_${stratum.label}` });
    }
  }
  return groups.flat();
}

async function namesIfNeeded({ rules, vocabulary }: RulesToShow, { columns }: Options): Promise<string[] | undefined> {
  if (columns && !columns.some((name) => NAME_COLUMNS.includes(name))) return undefined;
  const used = usedItems(rules);
  return (await import("../codes/titles.ts")).namesOf(vocabulary, (item) => used[item] === 1);
}

/** The rules as a table of the columns asked for, sorted if that is asked for. */
export async function tabulateRules(shown: RulesToShow, options: Options): Promise<Table> {
  const names = await namesIfNeeded(shown, options);
  const wanted = [
    ...wantedColumns(shown, options),
    ...(!options.columns && names?.some(Boolean) ? NAME_COLUMNS : []),
    ...(options.columns ? [] : ["kind"]),
  ];
  if (shown.cohort && wanted.some((name) => ADJUSTED.includes(name))) {
    const adjustments = requireAdjustments(shown.cohort);
    options.onNotice?.(`The adjusted odds ratio holds ${adjustments.join(" and ")} equal.`);
  }
  const table = { rowCount: ruleCount(shown.rules), columns: await sideBySide(shown, wanted, options, names) };
  if (options.sort === undefined) return table;

  const { column, direction = ASCENDING.test(column) ? "ascending" : "descending" } = parseSort(options.sort);
  const inTable = table.columns.find(({ name }) => name === column);
  if (!inTable && !KNOWN_COLUMNS.includes(column)) {
    throw unknownColumn(column, [...new Set([...table.columns.map(({ name }) => name), ...KNOWN_COLUMNS])]);
  }
  const key = inTable ?? (await computeColumns(shown, [column], options))[0];
  return selectRows(table, sortedRows(key, table.rowCount, direction));
}
