import { SequelaError } from "../../support/errors.ts";
import { firstFew } from "../../support/wording.ts";
import { familyOf, numberOf, type Profile } from "./profile.ts";

// A header only hints. What decides is the share of a column's values that are real codes.

const DIAGNOSIS_HINT =
  /diag|dgns|\bdx|dx\b|dx\d|icd|\bci[edm]|comorb|disease|condit|complic|\bd[pr]\b|诊断|疾病|病名|диагноз|^\D*412\d\d/;
const MAIN_HINT = /prin|prim|main|pdx|haupt|hoofd|\bdp\b|主/;
/** Diagnoses that are not the stay's own: a first guess, a complaint or a cause of death. */
const OTHER_DIAGNOSIS =
  /\badm|admit|reason|rsn|refer|provis|working|suspect|einweis|aufnahme|ingreso|death|morte|obito|门.*诊|入院|病理|死|^\D*4000[12]/;
const NO_DIAGNOSIS =
  /proc|\bpr ?\d|\bpc ?\d|\bpx|oper|surg|\bops\b|drug|\batc|cpt|hcpcs|drg|hrg|ward|room|\bbed|site\b|provider|hospital|zip|post|count|cost|charge|\bid\b|\bno\b|手术|操作|科/;
const YES_OR_NO = /^(?:[01](?:\.0)?|y|n|yes|no|true|false)$/i;

const NEARLY_ALL = 0.8;
/** Fewer distinct values than this could be real codes by chance. */
const ENOUGH_VALUES = 8;

type Verdict = "diagnoses" | "doubtful" | "other diagnoses" | "none";

function judge(column: Profile): Verdict {
  if (column.filled === 0 || NO_DIAGNOSIS.test(column.words.replace(/diag\w*/g, ""))) return "none";
  const { listed, complete, isLettered } = column.codes;
  const isHinted = DIAGNOSIS_HINT.test(column.words);
  if (listed < (isHinted ? 0.7 : NEARLY_ALL)) return "none";
  if (OTHER_DIAGNOSIS.test(column.words) && !MAIN_HINT.test(column.words)) return "other diagnoses";
  if (isHinted) return "diagnoses";
  const values = [...column.counts.keys()];
  const isFull = column.share((value) => value.length > 3) > 0.3 && complete >= 0.5;
  // Nine in ten numbers of three digits are ICD-9 categories, and half of those of four are codes.
  if (!isLettered) return isFull && complete >= NEARLY_ALL && values.length >= ENOUGH_VALUES ? "diagnoses" : "none";
  // P10 to P99 are ids sooner than diseases of the newborn.
  if (new Set(values.map((value) => value[0])).size === 1 && !values.some((value) => value.includes("."))) {
    return isFull && complete >= 0.95 && values.length >= ENOUGH_VALUES ? "doubtful" : "none";
  }
  return isFull ? "diagnoses" : "doubtful";
}

/** Whether `column` only repeats `other`, or its first characters. */
function repeats(column: Profile, other: Profile): boolean {
  const bare = (cell: string): string => cell.replace(".", "").toUpperCase();
  const same = column.cells.filter((cell, row) => cell !== "" && bare(other.cells[row]).startsWith(bare(cell))).length;
  return column.filled > 0 && same >= 0.95 * column.filled;
}

const lengthOf = (column: Profile): number => column.cells.join("").length;

/** Leaves out each family whose columns only repeat those of another, as three-character codes do four-character ones. */
function withoutRepeats(columns: Profile[]): Profile[] {
  const families = [...Map.groupBy(columns, familyOf).values()].sort((a, b) => lengthOf(b[0]) - lengthOf(a[0]));
  const kept: Profile[] = [];
  for (const family of families) {
    const filled = family.filter((column) => column.filled > 0);
    const isRepeat = filled.length > 0 && filled.every((column) => kept.some((other) => repeats(column, other)));
    if (!isRepeat) kept.push(...family);
  }
  return columns.filter((column) => kept.includes(column));
}

/** The main diagnosis first, then each family by its numbers. Where headers do not tell, a fuller column comes sooner. */
function inOrderOfRank(columns: Profile[]): Profile[] {
  const families = [...Map.groupBy(columns, familyOf).values()].map((family) =>
    family.sort((a, b) => numberOf(a) - numberOf(b)),
  );
  const isMain = ([first]: Profile[]): number => Number(MAIN_HINT.test(first.words));
  const startsLater = ([first]: Profile[]): number => Number(numberOf(first) > 1 && numberOf(first) < 9);
  return families
    .sort((a, b) => isMain(b) - isMain(a) || b[0].filled - a[0].filled || startsLater(a) - startsLater(b))
    .flat();
}

export interface FoundCodes {
  /** In order of rank. */
  columns: Profile[];
  /** Those that hold diagnoses of another kind, such as the admitting one. */
  others: Profile[];
}

function refuseIndicators(table: string, columns: Profile[]): void {
  const filled = columns.filter((column) => column.filled > 0);
  if (
    columns.length < 2 ||
    filled.length === 0 ||
    !filled.every((column) => column.share((value) => YES_OR_NO.test(value)) === 1)
  )
    return;
  const code = columns.map(({ name }) => name);
  throw new SequelaError(
    (option) =>
      `In ${table}, ${firstFew(code, 3)} hold only yes and no, and no codes. If each stands for the disease that it is ` +
      `named after, add ${option({ indicators: true })} ${option({ map: { code } })}`,
  );
}

/**
 * The columns of diagnoses: those that are `named` so, and those of the `unused` whose values show it. Asks where a column
 * may hold diagnoses and cannot safely be read. `isLong` says that each row has one diagnosis, with its rank.
 */
export function findCodes(table: string, named: Profile[], unused: Profile[], isLong: boolean): FoundCodes {
  refuseIndicators(table, named);
  const verdicts = Map.groupBy(unused, judge);
  const [certain, doubtful, others] = (["diagnoses", "doubtful", "other diagnoses"] as const).map(
    (each) => verdicts.get(each) ?? [],
  );
  // One column in each ICD version is one diagnosis, written twice.
  const isOtherVersion = ({ codes, words }: Profile): boolean =>
    named.length === 1 && named[0].codes.listed > 0.5 && codes.version !== named[0].codes.version && /9|10/.test(words);
  const isClear = named.length + certain.length === 0 && new Set(doubtful.map(familyOf)).size === 1;
  const seeds = [...certain, ...(isClear ? doubtful : [])].filter((column) => !isOtherVersion(column));
  const families = new Set([...seeds, ...named].map(familyOf).filter((family) => family.includes("#")));
  const isSibling = (column: Profile): boolean =>
    families.has(familyOf(column)) &&
    !isOtherVersion(column) &&
    (column.filled === 0 ? named.length !== 1 : column.codes.listed >= 0.5);
  const all = withoutRepeats([...named, ...unused.filter((column) => seeds.includes(column) || isSibling(column))]);
  const added = all.filter((column) => !named.includes(column));
  const unsure = doubtful.filter((column) => !all.includes(column) && !all.some((other) => repeats(column, other)));
  const holdsWords = named.some((column) => column.filled > 0) && named.every(({ codes }) => codes.listed < 0.3);
  if (added.length > 0 && (isLong || holdsWords)) unsure.unshift(...added);
  if (unsure.length === 0) return { columns: added.length > 0 ? inOrderOfRank(all) : named, others };

  const namesOf = (columns: Profile[]): string[] => columns.map(({ name }) => name);
  const without = namesOf(all.filter((column) => !unsure.includes(column)));
  const code = holdsWords ? namesOf(unsure) : namesOf(inOrderOfRank([...new Set([...all, ...unsure])]));
  throw new SequelaError(
    (option) =>
      `In ${table}, ${firstFew(namesOf(unsure), 3)} may hold diagnoses. To read them, add ${option({ map: { code } })}` +
      (without.length > 0 ? `, and to leave them out, ${option({ map: { code: without } })}` : ""),
  );
}
