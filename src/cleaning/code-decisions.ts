import { possibleVersions, splitVersion, tidyCode } from "../codes/icd.ts";
import type { Coding } from "../codes/vocabulary.ts";
import { BadValue } from "../input/values/bad-value.ts";
import { type CellStyle, type CodeCell, splitCell, styleOf } from "../input/values/code-cells.ts";
import { SequelaError } from "../support/errors.ts";

/** What only the whole column can tell of how to read each cell. Plain data. */
export interface CodeDecisions {
  system: Coding["system"];
  /** Whether 38 can only be 038, as where some code has a dot. */
  dotted: boolean;
  style?: CellStyle;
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

function gatherEvidence(cells: CodeCell[], style?: CellStyle): Evidence {
  const evidence: Evidence = { rows: { all: 0, icd: 0, marked: 0, icd9: 0, icd10: 0 }, examples: {}, dotted: false };
  for (let i = 0; i < cells.length; i++) {
    const parts = splitCell(cells[i].text, true, style);
    for (let part = 0; part < parts.length; part++) addEvidence(evidence, parts[part], cells[i]);
  }
  return evidence;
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
  const evidence = gatherEvidence(cells, style);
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
  return { system, dotted: evidence.dotted || (system === "icd9" && !long), style };
}
