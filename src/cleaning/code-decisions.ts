import { possibleVersions, splitVersion, tidyCode } from "../codes/icd.ts";
import type { Coding } from "../codes/vocabulary.ts";
import { BadValue } from "../input/values/bad-value.ts";
import { type CellStyle, type CodeCell, splitCell, splitCertainty, styleOf } from "../input/values/code-cells.ts";
import { NO_DIAGNOSIS } from "../input/values/diagnosis.ts";
import { type CodeCounts, findLookAlikes, findLostZeros, isReadCode } from "../input/values/look-alikes.ts";
import { SequelaError } from "../support/errors.ts";
import { firstFew } from "../support/wording.ts";

/** What only the whole column can tell of how to read each cell. Plain data. */
export interface CodeDecisions {
  system: Coding["system"];
  /** Whether 38 can only be 038, as where some code has a dot. */
  dotted: boolean;
  style?: CellStyle;
  /** The codes that are procedures, drugs or morphologies; and those that could be diagnoses as well. */
  others?: string[];
  either?: string[];
}

export interface CodeHints {
  /** What the user or the format says. */
  system?: Exclude<Coding["system"], "mixed">;
  /** What the codes are expected to be, where they do not tell. */
  expected?: Coding["system"];
  /** Whether items that are all bare numbers, some of them short, are simply numbered, as in basket files. */
  mayBeNumbered?: boolean;
}

interface Evidence {
  /** All rows; those spelled as ICD; those of them that are not a bare number; and those of one version alone. */
  rows: Record<"all" | "icd" | "marked" | "icd9" | "icd10", number>;
  /** The least code of one or two digits, of three or four, and of either version. */
  examples: { short?: string; long?: string; either?: string };
  dotted: boolean;
}

/** Which of the examples a tidy code of one version could be. */
function kindOfNumber(code: string): "short" | "long" | undefined {
  if (code.length < 3) return "short";
  return code.length < 5 && /^[1-9]\d+$/.test(code) ? "long" : undefined;
}

function addEvidence(evidence: Evidence, text: string, cell: CodeCell): void {
  const { rows, examples } = evidence;
  const { version = cell.version, rest } = splitVersion(text);
  const code = tidyCode(rest);
  const possible = possibleVersions(code);
  rows.all += cell.count;
  if (version ? !possible.includes(version) : possible.length === 0) return;
  const certain = version ?? (possible.length === 1 ? possible[0] : undefined);
  const kind = certain ? kindOfNumber(code) : "either";
  if (kind && text < (examples[kind] ?? "\uffff")) examples[kind] = text;
  const hasDot = code.includes(".");
  evidence.dotted ||= hasDot;
  rows.icd += cell.count;
  if (version || hasDot || code[0] > "9") rows.marked += cell.count;
  // A stray 99 among ICD-10 codes does not make a table of both versions.
  if (certain && (kind !== "short" || version)) rows[certain === 9 ? "icd9" : "icd10"] += cell.count;
}

/** Each single code of the cells. */
function splitCells(cells: CodeCell[], style?: CellStyle): CodeCell[] {
  const parts: CodeCell[] = [];
  for (const { text, version, count } of cells) {
    for (const part of text === NO_DIAGNOSIS ? [] : splitCell(text, true, style)) {
      parts.push({ text: style === "certainty" ? splitCertainty(part).code : part, version, count });
    }
  }
  return parts;
}

/** Those whose version is stated are what they are said to be. */
function countsOf(codes: CodeCell[]): CodeCounts {
  const counts: CodeCounts = new Map();
  for (const { text, version, count } of codes)
    if (version !== 9 || !/^\d/.test(text)) counts.set(text, (counts.get(text) ?? 0) + count);
  return counts;
}

function gatherEvidence(codes: CodeCell[]): Evidence {
  const evidence: Evidence = { rows: { all: 0, icd: 0, marked: 0, icd9: 0, icd10: 0 }, examples: {}, dotted: false };
  for (const code of codes) addEvidence(evidence, code.text, code);
  return evidence;
}

function refuseLostZeros(counts: CodeCounts): void {
  const lost = findLostZeros(counts).sort();
  if (lost.length === 0) return;
  throw new BadValue(
    "code",
    lost[0][0],
    (option) =>
      `is no whole ICD-9 code, but ${lost[0][1].replace("-or-", " or ")} is, so leading zeros seem to have been lost. Export the codes as text, put ` +
      `them back with ${option({ values: { code: Object.fromEntries(lost) } })}, or keep them as they are with ${option({ codeSystem: "icd9" })}`,
  );
}

export function noticesOnCodes({ others = [], either = [] }: CodeDecisions): string[] {
  if (either.length === 0) return [];
  const fate = others.includes(either[0])
    ? "Having no dot where the diagnoses do, they are left out"
    : "They are kept as diagnoses";
  return [
    `The codes include procedures, and some could be either a diagnosis or a drug or supply: ${firstFew(either.toSorted())}. ${fate}.`,
  ];
}

function systemShown({ rows, examples }: Evidence, { expected, mayBeNumbered }: CodeHints): Coding["system"] {
  const isNumbered = examples.short && rows.marked === 0 && (mayBeNumbered || rows.icd9 === 0);
  if (!expected && (2 * rows.icd <= rows.all || isNumbered)) return "none";
  if (rows.icd9 > 0) return rows.icd10 > 0 ? "mixed" : "icd9";
  if (rows.icd10 > 0) return "icd10";
  if (expected) return expected;
  if (examples.short) return "icd9";
  throw new SequelaError(
    (option) =>
      `Every code, such as ${examples.either}, is valid in both ICD-9 and ICD-10. Add ${option({ codeSystem: "icd9" })} or ${option({ codeSystem: "icd10" })}.`,
  );
}

/** Decides, from the distinct values alone, what the code columns hold. */
export function decideCodes(cells: CodeCell[], hints: CodeHints = {}): CodeDecisions {
  if (hints.system === "none") return { system: "none", dotted: false };
  const style = styleOf(cells);
  const all = splitCells(cells, style);
  const counts = countsOf(all);
  const rowsOf = (some: CodeCell[]): number => some.reduce((rows, { count }) => rows + count, 0);
  if (!hints.system && !hints.expected && 4 * rowsOf(all.filter(({ text }) => isReadCode(text))) > rowsOf(all))
    return { system: "none", dotted: false };
  const lookAlikes = findLookAlikes(
    counts,
    all.some(({ text }) => /^\w\d\d\.\d/.test(text)),
  );
  const others = new Set(lookAlikes.others);
  const diagnoses = all.filter(({ text }) => !others.has(text));
  if (diagnoses.length === 0 && others.size > 0 && !hints.system && !hints.expected)
    return { system: "none", dotted: false };
  const evidence = gatherEvidence(diagnoses);
  const system = hints.system ?? systemShown(evidence, hints);
  if (system === "none") return { system, dotted: false };
  const { short, long } = evidence.examples;
  if (system !== "icd10" && !evidence.dotted && short && long) {
    throw new BadValue(
      "code",
      short,
      (option) =>
        `shows that these ICD-9 codes have lost their leading zeros, which makes them ambiguous: ${long} could also be 0${long}. ` +
        `Export the codes as text, or add ${option({ codeSystem: "none" })} if they are not ICD-9.`,
    );
  }
  if (system !== "icd10" && !evidence.dotted && !hints.system && !hints.expected) refuseLostZeros(counts);
  return { system, dotted: evidence.dotted || (system === "icd9" && !long), style, ...(others.size > 0 && lookAlikes) };
}
