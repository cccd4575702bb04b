import { compareCodes } from "../codes/icd.ts";
import type { Coding, Vocabulary } from "../codes/vocabulary.ts";
import type { CohortSummary, Converted } from "../cohort/cohort.ts";
import { addAllExcluded } from "../input/source/exclusions.ts";
import type { ItemTallies } from "../weights/tallies.ts";
import type { BasketReport } from "./executor/make-baskets.ts";

/** The whole cohort, as far as the driver knows it. */
export interface Totals {
  vocabulary: Vocabulary;
  summary: CohortSummary;
  basketCount: number;
  /** By item: the baskets that hold it. */
  itemCounts: Int32Array;
  tallies: ItemTallies;
}

export function sumOf<T>(values: readonly T[], amount: (value: T) => number): number {
  return values.reduce((sum, value) => sum + amount(value), 0);
}

/** Each item's name is that of the partition in which it is commonest. */
function namesAmong(reports: BasketReport[]): Map<string, string> {
  const named = reports.flatMap(({ codes, names, counts }) => {
    const countOf = new Map(codes.map((code, item) => [code, counts[item]]));
    return names.map(([code, name]) => ({ code, name, count: countOf.get(code) ?? 0 }));
  });
  return new Map(named.sort((a, b) => a.count - b.count).map(({ code, name }) => [code, name]));
}

/** Adds up the partitions, whose patients are distinct and whose items have numbers of their own. */
export function addPartitions(reports: BasketReport[], coding: Coding, excludedBefore: Record<string, number>): Totals {
  const codes = [...new Set(reports.flatMap((report) => report.codes))].sort(compareCodes(coding));
  const itemOf = new Map(codes.map((code, item) => [code, item]));
  const addUp = (values: (report: BasketReport) => ArrayLike<number>): Float64Array => {
    const sums = new Float64Array(codes.length);
    for (const report of reports) {
      for (const [own, code] of report.codes.entries()) sums[itemOf.get(code) as number] += values(report)[own];
    }
    return sums;
  };
  const excluded = { ...excludedBefore };
  for (const { summary } of reports) addAllExcluded(excluded, summary.excluded);
  const total = (key: "rows" | "patients" | "visits"): number => sumOf(reports, ({ summary }) => summary[key]);
  const converted = reports.flatMap(({ summary }) => summary.converted ?? []);
  const sumConverted = (outcome: keyof Converted): number => sumOf(converted, (each) => each[outcome]);
  const itemCounts = Int32Array.from(addUp(({ counts }) => counts));
  const tallyNames = Object.keys(reports[0]?.tallies ?? {}) as (keyof ItemTallies)[];
  return {
    vocabulary: { coding, codes, names: namesAmong(reports) },
    summary: {
      rows: total("rows"),
      patients: total("patients"),
      visits: total("visits"),
      codes: itemCounts.filter((count) => count > 0).length,
      excluded,
      ...(converted.length > 0 && {
        converted: {
          exact: sumConverted("exact"),
          approximate: sumConverted("approximate"),
          unconverted: sumConverted("unconverted"),
        },
      }),
    },
    basketCount: sumOf(reports, ({ basketCount }) => basketCount),
    itemCounts,
    tallies: Object.fromEntries(tallyNames.map((name) => [name, addUp(({ tallies }) => tallies[name])])) as ItemTallies,
  };
}
