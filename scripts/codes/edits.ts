import { readFileSync } from "node:fs";
import type { CodeTree, Entries } from "./code-tree.ts";
import { ccsCategories, editedCodes, editedCodesOf2026, lastIcd9Codes, latestIcd10Codes } from "./sources.ts";

/**
 * Each category's whole codes, as what follows the category: `.0 .1 .9`, or `.` where the category is whole. A category
 * that only other editions have has none.
 */
export function wholeEntries(tree: CodeTree): Entries {
  const titled = readFileSync(`data/titles/icd${tree.version}-categories.tsv`, "utf8").match(/^[^\t\n]+/gm) ?? [];
  const entries: Entries = new Map(titled.map((category) => [category, ""]));
  for (const [category, codes] of Map.groupBy([...tree.whole].sort(), (code) => tree.categoryOf(code))) {
    entries.set(category, codes.map((code) => code.replace(category, ".")).join(" "));
  }
  return entries;
}

/** F or M where every code under a node is limited to that sex. */
export function sexEntries(tree: CodeTree): Entries {
  const edited = editedCodes(tree.version);
  const [female, male] = [edited("Female_Only"), edited("Male_Only")];
  // A code of another year than the edits is not free of them, but unknown.
  const known = tree.version === 9 ? lastIcd9Codes() : new Set(ccsCategories(10).keys());
  const sexOf = (code: string): string | undefined =>
    female.has(code)
      ? "F"
      : male.has(code)
        ? "M"
        : known.has(code) && tree.childrenOf(code).length === 0
          ? ""
          : undefined;
  return tree.entriesFor((node) => {
    const [first, ...others] = tree.sharesUnder(node, sexOf).keys();
    return others.length === 0 ? first : "";
  });
}

const NO_LIMIT = Number.POSITIVE_INFINITY;

/** The editor's four classes. ICD-9's maternity class ran from 12 to 55, and gets today's wider one. */
const AGE_EDITS = [
  { earlier: "Newborn_Only", latest: "age_newborn", ages: [0, 0] },
  { earlier: "Pediatric_Only", latest: "age_pediatric", ages: [0, 17] },
  { earlier: "Maternity_Only", latest: "age_maternity", ages: [9, 64] },
  { earlier: "Adult_Only", latest: "age_adult", ages: [15, NO_LIMIT] },
];

/** The ages, such as `9-64` or `15-`, at which some code under a node is allowed. */
export function ageEntries(tree: CodeTree): Entries {
  const edited = tree.version === 9 ? editedCodes(9) : editedCodesOf2026();
  const classes = AGE_EDITS.map(({ earlier, latest, ages }) => ({
    codes: edited(tree.version === 9 ? earlier : latest),
    ages,
  }));
  const known = tree.version === 9 ? lastIcd9Codes() : latestIcd10Codes();
  const agesOf = (code: string): number[] | undefined =>
    classes.find(({ codes }) => codes.has(code))?.ages ?? (known.has(code) ? [0, NO_LIMIT] : undefined);
  return tree.entriesFor((node) => {
    const ranges = [...tree.sharesUnder(node, agesOf).keys()].flat();
    if (ranges.length === 0) return undefined;
    const [youngest, oldest] = [Math.min(...ranges), Math.max(...ranges)];
    return oldest < NO_LIMIT ? `${youngest}-${oldest}` : youngest > 0 ? `${youngest}-` : "";
  });
}
