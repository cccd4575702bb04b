import { chapterOf } from "./traits.ts";
import type { Vocabulary } from "./vocabulary.ts";

export const ROWS_ON_SCREEN = 20;

/** One cluster, such as childbirth, would otherwise fill the list. */
const MOST_FINDINGS_A_CODE = 2;
const MOST_OF_A_CHAPTER = 0.3;
const MOST_OBSTETRIC = 0.15;
const OBSTETRIC = "Pregnancy and childbirth";
const WITH_OBSTETRIC = "Perinatal";

/** What is asked of each rule or link. */
export interface Findings<Finding> {
  itemsOf(finding: Finding): ArrayLike<number> & Iterable<number>;
  /** Whether every pair of its items is a clinical finding. */
  isClinical(finding: Finding): boolean;
  /** Of two with the same items, whether the first is in their main direction. */
  isBetterWay(finding: Finding, other: Finding): boolean;
}

/**
 * The `count` of the ranked findings that are most worth seeing. Clinical ones come first, each set of diseases once and
 * in its main direction, with no code or chapter in too many. Others fill what room is left.
 */
export function leadingFindings<Finding>(
  ranked: Iterable<Finding>,
  count: number,
  { codes, coding }: Pick<Vocabulary, "codes" | "coding">,
  { itemsOf, isClinical, isBetterWay }: Findings<Finding>,
): Finding[] {
  const keyOf = (finding: Finding): string => [...itemsOf(finding)].sort().join();
  const chapters: string[] = [];
  const chaptersOf = (finding: Finding): string[] => {
    const own = Array.from(itemsOf(finding), (item) => (chapters[item] ??= chapterOf(codes[item], coding) ?? ""));
    return [...new Set(own.map((chapter) => (chapter === WITH_OBSTETRIC ? OBSTETRIC : chapter)))].filter(Boolean);
  };
  const uses = new Map<number | string, number>();
  const chosen = new Map<string, Finding>();
  const fitsChapters = (finding: Finding): boolean =>
    chaptersOf(finding).every(
      (chapter) => (uses.get(chapter) ?? 0) < count * (chapter === OBSTETRIC ? MOST_OBSTETRIC : MOST_OF_A_CHAPTER),
    );
  const fitsCodes = (finding: Finding): boolean =>
    [...itemsOf(finding)].every((item) => (uses.get(item) ?? 0) < MOST_FINDINGS_A_CODE);
  const isSparingOfBirths = (finding: Finding): boolean =>
    !chaptersOf(finding).includes(OBSTETRIC) || fitsChapters(finding);
  const tests: ((finding: Finding) => boolean)[] = [
    (finding) => fitsCodes(finding) && fitsChapters(finding) && isClinical(finding),
    (finding) => isSparingOfBirths(finding) && isClinical(finding),
    isClinical,
    () => true,
  ];
  for (const passes of tests) {
    for (const finding of ranked) {
      if (chosen.size >= count) break;
      if (!passes(finding) || chosen.has(keyOf(finding))) continue;
      chosen.set(keyOf(finding), finding);
      for (const used of [...itemsOf(finding), ...chaptersOf(finding)]) uses.set(used, (uses.get(used) ?? 0) + 1);
    }
  }
  const isInChosen = new Set([...chosen.values()].flatMap((finding) => [...itemsOf(finding)]));
  for (const finding of ranked) {
    const items = itemsOf(finding);
    if (items.length > 2 || !isInChosen.has(items[0]) || !isInChosen.has(items[1])) continue;
    const other = chosen.get(keyOf(finding));
    if (other !== undefined && other !== finding && isBetterWay(finding, other)) chosen.set(keyOf(finding), finding);
  }
  return [...chosen.values()];
}
