import { categoryOf, icdOfPrinted, parseIcd, printIcd, splitVersion, versionsOf } from "../codes/icd.ts";
import { createTextFinder } from "../codes/resolver.ts";
import type { Coding, Vocabulary } from "../codes/vocabulary.ts";
import { isGrouped } from "../codes/vocabulary.ts";
import { readSideTable } from "../input/side-table.ts";
import { parseNumber } from "../input/values/text.ts";
import { SequelaError } from "../support/errors.ts";
import type { NameOption } from "../support/option-names.ts";
import type { Task } from "../support/task.ts";
import { counted, firstFew } from "../support/wording.ts";
import { checkLeadingZeros } from "./leading-zeros.ts";
import type { WeighedData } from "./weighed-data.ts";

interface Entry {
  code: string;
  weight: number;
  line?: number;
}

interface GivenWeights {
  /** How messages name them. */
  source: string;
  entries: Entry[];
}

function placeOf(source: string, { code, line }: Pick<Entry, "code" | "line">): string {
  return line ? `${code} (${source}, line ${line})` : code;
}

function entryOf(source: string, code: string, value: unknown, line?: number): Entry {
  const weight = typeof value === "number" ? value : parseNumber(String(value));
  if (weight !== undefined && weight >= 0 && Number.isFinite(weight)) return { code, weight: Math.abs(weight), line };
  throw new SequelaError(`The weight of ${placeOf(source, { code, line })} is "${value}". Give a number of 0 or more.`);
}

async function readGivenWeights(weights: string | Readonly<Record<string, number>>): Promise<GivenWeights> {
  if (typeof weights !== "string") {
    const source = "the weights";
    return { source, entries: Object.entries(weights).map(([code, weight]) => entryOf(source, code.trim(), weight)) };
  }
  const { rows } = await readSideTable(weights, {
    what: "weights file",
    columns: {
      code: ["icd", "icd_code", "diagnosis_code", "item", "disease", "diagnosis", "group", "编码", "疾病", "codigo"],
      weight: ["weights", "concurrent_weight", "权重", "peso"],
    },
    isFirstRow: (cells) => parseNumber(cells[1] ?? "") !== undefined,
  });
  const entries = rows.map(({ code, weight, line }) => {
    if (code === "") throw new SequelaError(`${weights}, line ${line}: the weight "${weight}" has no code.`);
    return entryOf(weights, code, weight, line);
  });
  return { source: weights, entries };
}

/** Gives a code as the data's items are printed, whether or not it is one of them. */
function createSpeller({ codes, coding }: Vocabulary): (code: string) => string {
  const findText = createTextFinder(codes);
  const isInUse = (category: string): boolean => codes.some((code) => code.startsWith(category));
  return (code) => {
    const item = findText(code);
    if (item >= 0) return codes[item];
    const { version, rest } = splitVersion(code);
    const readings = versionsOf(coding.system).flatMap((each) =>
      (version ?? each) === each ? (parseIcd(rest, each, { dotted: true }) ?? []) : [],
    );
    // Where the data has V10 of both versions, a bare V10 is neither, and so both are reported as lacking.
    const likely = readings.filter((icd) => readings.length === 1 || isInUse(printIcd(categoryOf(icd), coding.system)));
    return likely.length === 1 ? printIcd(likely[0], coding.system) : code;
  };
}

function entriesByPrintedCode({ source, entries }: GivenWeights, vocabulary: Vocabulary): Map<string, Entry> {
  const spell = createSpeller(vocabulary);
  const byCode = new Map<string, Entry>();
  for (const entry of entries) {
    const printed = spell(entry.code);
    const earlier = byCode.get(printed);
    if (earlier && earlier.weight !== entry.weight) {
      throw new SequelaError(
        `${placeOf(source, earlier)} and ${placeOf(source, entry)} are one code with two weights, ${earlier.weight} and ${entry.weight}. Keep one.`,
      );
    }
    byCode.set(printed, entry);
  }
  return byCode;
}

/** The entry of the nearest code above a full code: 250.4, then 250, for 250.40. */
function entryAbove(printed: string, coding: Coding, byCode: Map<string, Entry>): Entry | undefined {
  const icd = icdOfPrinted(printed, coding);
  if (!icd) return undefined;
  for (let length = icd.code.length - 1; length >= categoryOf(icd).code.length; length--) {
    const entry = byCode.get(printIcd({ ...icd, code: icd.code.slice(0, length) }, coding.system));
    if (entry) return entry;
  }
  return undefined;
}

function lackingError(lacking: string[], source: string, given: string[]): SequelaError {
  const fuller = given.find((code) => code.startsWith(`${lacking[0]}.`));
  const cure = (option: NameOption): string =>
    fuller
      ? `${fuller} does not stand for all of ${lacking[0]}: give weights by category, or mine full codes with ${option({ group: "code" })}.`
      : "Give each a weight; 0 is allowed.";
  return new SequelaError(
    (option) =>
      `No weight in ${source} for ${counted(lacking.length, "code")} of the data: ${firstFew(lacking)}. ${cure(option)}`,
  );
}

/** By item, the weights that a user gave in a file or an object. */
export async function givenWeights(
  { vocabulary, tallies }: WeighedData,
  weights: string | Readonly<Record<string, number>>,
  task: Task,
): Promise<Float64Array> {
  const { codes, coding } = vocabulary;
  const given = await readGivenWeights(weights);
  if (versionsOf(coding.system).includes(9) && !isGrouped(coding)) {
    const typed = given.entries.map(({ code }) => code);
    checkLeadingZeros(typed, given.source);
  }
  const byCode = entriesByPrintedCode(given, vocabulary);
  const entries = codes.map((code) => byCode.get(code) ?? entryAbove(code, coding, byCode));
  if (entries.includes(undefined)) {
    // A filter can leave an item with no diagnosis, and such an item is in no rule.
    const { diagnoses } = tallies();
    const lacking = codes.filter((_, item) => !entries[item] && diagnoses[item] > 0);
    if (lacking.length > 0) throw lackingError(lacking, given.source, [...byCode.keys()]);
  }
  const heirs = codes.filter((code, item) => entries[item] && !byCode.has(code));
  if (heirs.length > 0) {
    task.onNotice?.(`Full codes with no weight of their own take that of the code above them: ${firstFew(heirs, 3)}.`);
  }
  return Float64Array.from(entries, (entry) => entry?.weight ?? 0);
}
