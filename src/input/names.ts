import { isGroupLabel, parseIcd, possibleVersions, printIcd, splitVersion, versionsOf } from "../codes/icd.ts";
import type { Coding, Vocabulary } from "../codes/vocabulary.ts";
import type { Task } from "../support/task.ts";
import { parseSideTable, readSideText } from "./side-table.ts";
import type { CodeName } from "./source/source.ts";
import { parseIcdVersion } from "./values/diagnosis.ts";
import { isMissing } from "./values/text.ts";

const WHAT = "names file";

/** CMS's order file: its order, code, billable flag, short title and long title, in fixed columns. */
const ORDER_LINE = /^\d{5} ([A-Z][\dA-Z ]{6}) [01] .{60} (.+)$/gm;
/** CMS's files of codes and descriptions: a code, spaces and its title. */
const CODE_LINE = /^([A-Z\d]\d[\dA-Z]{1,5}) +(\S.*)$/gm;

function readFixedWidth(text: string): CodeName[] | undefined {
  for (const pattern of [ORDER_LINE, CODE_LINE]) {
    if (text.search(pattern) !== 0) continue;
    return Array.from(text.matchAll(pattern), ([, code, name]) => ({
      code: code.trim(),
      name: name.trim(),
      version: pattern === ORDER_LINE ? 10 : undefined,
    }));
  }
  return undefined;
}

/** Reads a table of `code,name`, or one of CMS's lists of titles. */
async function readNamesFile(path: string): Promise<CodeName[]> {
  const text = await readSideText(path, WHAT);
  const fixed = readFixedWidth(text);
  if (fixed) return fixed;
  const { rows } = await parseSideTable(text, path, {
    what: WHAT,
    columns: {
      code: [
        "icd code",
        "icd9 code",
        "icd10 code",
        "icd",
        "icd9",
        "icd10",
        "diagnosis code",
        "group",
        "编码",
        "诊断编码",
        "疾病编码",
        "código",
      ],
      name: [
        "long title",
        "title",
        "long description",
        "description",
        "label",
        "short title",
        "disease",
        "diagnosis",
        "名称",
        "诊断名称",
        "疾病名称",
        "nombre",
        "descripción",
      ],
      version: ["icd version"],
    },
    optional: ["version"],
    isFirstRow: ([code]) => /\d/.test(code),
  });
  return rows.map(({ code, name, version }) => ({ code, name, version: parseIcdVersion(version) || undefined }));
}

/** The names by printed code. A list of one ICD version lends none to the other's V10 or E880. */
function namesByPrintedCode(entries: CodeName[], coding: Coding): [code: string, name: string][] {
  const spelled = entries
    .filter(({ name }) => !isMissing(name))
    .map((entry) => {
      const { version = entry.version, rest } = splitVersion(entry.code);
      return { ...entry, rest, versions: version ? [version] : coding.system === "none" ? [] : possibleVersions(rest) };
    });
  const shown = new Set(spelled.flatMap(({ versions }) => (versions.length === 1 ? versions : [])));
  const dotted = spelled.some(({ rest }) => rest.includes("."));
  return spelled.flatMap(({ code, name, rest, versions }): [string, string][] => {
    if (coding.system === "none" || isGroupLabel(code, coding)) return [[code.trim(), name]];
    return versions
      .filter((version) => versionsOf(coding.system).includes(version) && (shown.size === 0 || shown.has(version)))
      .flatMap((version) => parseIcd(rest, version, { dotted }) ?? [])
      .map((icd) => [printIcd(icd, coding.system), name]);
  });
}

/** The names of the items and their categories. The user's file wins over a grouper's names, and those over the data's. */
export async function nameItems(
  { coding, codes, names: recorded = new Map() }: Vocabulary,
  fromData: CodeName[],
  ofGroups: Map<string, string> | undefined,
  options: { names?: string } & Task,
): Promise<Map<string, string>> {
  const wanted = new Set(codes.flatMap((code) => (coding.system === "none" ? code : [code, code.split(".")[0]])));
  const usable = (entries: Iterable<[string, string]>): [string, string][] =>
    [...entries].filter(([code]) => wanted.has(code));
  const own =
    options.names === undefined ? undefined : usable(namesByPrintedCode(await readNamesFile(options.names), coding));
  if (own?.length === 0) options.onNotice?.((option) => `${option("names")} has a name for none of the items.`);
  return new Map([
    ...recorded,
    ...usable(namesByPrintedCode(fromData, coding)),
    ...usable(ofGroups ?? []),
    ...(own ?? []),
  ]);
}
