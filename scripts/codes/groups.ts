import type { CodeTree, Entries } from "./code-tree.ts";
import { ccsCategories, sourceRows } from "./sources.ts";

/** A code's own groups. A heading has the groups that hold more than half of it, or else the one that holds most. */
function groupEntries(tree: CodeTree, groupsOf: (code: string) => string[] | undefined): Entries {
  return tree.entriesFor((node) => {
    const sums = new Map<string, number>();
    for (const [groups, share] of tree.sharesUnder(node, groupsOf)) {
      for (const group of groups) sums.set(group, (sums.get(group) ?? 0) + share);
    }
    const ranked = [...sums].sort(([, a], [, b]) => b - a);
    const held = ranked.filter(([, share], place) => place === 0 || share > 0.5).map(([group]) => group);
    // A code's first group is the one that it has as a main diagnosis.
    return (groupsOf(node) ?? held).join(" ") || undefined;
  });
}

export function ccsEntries(tree: CodeTree): Entries {
  const categories = ccsCategories(tree.version);
  return groupEntries(tree, (code) => categories.get(code)?.split(" "));
}

export function ccsrEntries(tree: CodeTree): Entries {
  if (tree.version === 9) return new Map();
  const rows = sourceRows("ccs/ccsr-v2023.1-map.csv.gz");
  rows.sort((a, b) => Number(b.default_inpatient === "Y") - Number(a.default_inpatient === "Y"));
  const byCode = Map.groupBy(rows, ({ code }) => code);
  return groupEntries(tree, (code) => byCode.get(code)?.map(({ ccsr }) => ccsr));
}

/** Quan's prefixes, each with the conditions of the shorter prefixes above it too. A heading has none of its own. */
export function indexEntries(index: string, { version }: CodeTree): Entries {
  const rows = sourceRows("indices/quan2005-prefixes.csv").filter(
    (row) => row.index === index && row.icd_version === String(version),
  );
  const conditionsOf = (code: string): string =>
    [...new Set(rows.filter(({ prefix }) => code.startsWith(prefix)).map(({ condition }) => condition))].join(" ");
  return new Map(rows.map(({ prefix }) => [prefix, conditionsOf(prefix)]));
}

/** The title of each category of the built-in groupers, after the name of its grouper. */
export function groupTitles(): Entries {
  const ccs = sourceRows("ccs/ccs-icd10cm-2019.1-labels.csv").filter((row) => row.CCS_Level === "main");
  const tidy = (label: string): string => label.replace(/\s+/g, " ").replaceAll(";", ",");
  return new Map([
    ...ccs.map((row) => [`ccs ${row.CCS.slice(2)}`, tidy(row.CCS_label)] as const),
    ...sourceRows("ccs/ccsr-v2023.1-categories.csv").map((row) => [`ccsr ${row.ccsr}`, row.title] as const),
    ...sourceRows("indices/weights.csv").map((row) => [`${row.index} ${row.condition}`, row.title] as const),
  ]);
}

/** For each condition of an index: its weights, and the graver condition beside which it is not scored. */
export function indexWeights(): Entries {
  return new Map(
    sourceRows("indices/weights.csv").map((row, place) => [
      String(place).padStart(2, "0"),
      [row.index, row.condition, row.charlson1987 || row.vanwalraven2009, row.quan2011 || 0, row.superseded_by]
        .join(" ")
        .trim(),
    ]),
  );
}
