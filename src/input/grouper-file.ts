import { possibleVersions } from "../codes/icd.ts";
import { parseRanges } from "../codes/ranges.ts";
import type { Coding } from "../codes/vocabulary.ts";
import { SequelaError } from "../support/errors.ts";
import { parseSideTable, readSideText } from "./side-table.ts";
import { parseIcdVersion } from "./values/diagnosis.ts";
import { isMissing } from "./values/text.ts";

const WHAT = "grouper";

export interface GrouperFile {
  pairs: NonNullable<Coding["grouper"]>;
  /** By group. */
  names: Map<string, string>;
}

interface Entry {
  line: number;
  code: string;
  group: string;
  name: string;
}

/** AHRQ's CCS appendix: a line with each group's number and name, then indented lines of its codes. */
function readAppendix(text: string): Entry[] | undefined {
  if (!/^\d+ +\S.*\n +[\dA-Z]{3,7}(?: +[\dA-Z]{3,7})* *$/m.test(text)) return undefined;
  const entries: Entry[] = [];
  let heading: string[] | undefined;
  for (const [index, line] of text.split("\n").entries()) {
    if (/^\S/.test(line)) heading = /^(\d+) +(.*\S)/.exec(line)?.slice(1);
    else if (heading) {
      for (const code of line.match(/\S+/g) ?? [])
        entries.push({ line: index + 1, code, group: heading[0], name: heading[1] });
    }
  }
  return entries;
}

/** AHRQ's tables put each code in single quotes, padded with spaces. */
function unquoted(cell: string): string {
  return cell.replace(/^'(.*)'$/, "$1").trim();
}

/** A table of both versions says whose V10 it means. */
function withVersion(code: string, version: string): string {
  const stated = parseIcdVersion(version);
  return stated && possibleVersions(code).length > 1 ? `icd${stated}:${code}` : code;
}

async function readTable(text: string, path: string): Promise<Entry[]> {
  const { rows } = await parseSideTable(text, path, {
    what: WHAT,
    columns: {
      code: [
        "icd code",
        "icd",
        "icd9",
        "icd10",
        "icd9cm",
        "icd10cm",
        "icd-9-cm code",
        "icd-10-cm code",
        "diagnosis code",
        "dx",
        "codes",
        "编码",
        "诊断编码",
        "código",
      ],
      group: [
        "ccs category",
        "default ccsr category ip",
        "ccsr category",
        "ccs",
        "ccsr",
        "phecode",
        "group code",
        "group id",
        "category",
        "group name",
        "分组",
        "组",
        "grupo",
      ],
      name: [
        "group name",
        "ccs category description",
        "default ccsr category description ip",
        "ccsr category description",
        "phenotype",
        "label",
        "名称",
        "phecode string",
        "nombre",
      ],
      version: ["vocabulary id", "icd version", "flag"],
    },
    optional: ["name", "version"],
    isFirstRow: ([code]) => parseRanges(code).length > 0 || /^\d+$/.test(code),
  });
  return rows.map(({ line, code, group, name, version }) => ({
    line,
    code: withVersion(unquoted(code), version),
    group: unquoted(group),
    name: unquoted(name),
  }));
}

/** Reads a table of `code,group` with an optional `name`, or a grouper as AHRQ publishes it. */
export async function readGrouper(path: string): Promise<GrouperFile> {
  const text = await readSideText(path, WHAT);
  const groups = new Map<string, Entry>();
  const names = new Map<string, string>();
  for (const entry of readAppendix(text) ?? (await readTable(text, path))) {
    const { line, code, group, name } = entry;
    if (isMissing(code) || isMissing(group)) continue;
    if (group.includes("|"))
      throw new SequelaError(`${path}, line ${line}: a group's name cannot hold "|", which joins the items of a rule.`);
    groups.set(`${code}|${group}`, entry);
    if (name !== "" && !names.has(group)) names.set(group, name);
  }
  if (groups.size === 0) throw new SequelaError(`The grouper ${path} has no codes. Give it rows of code,group.`);
  return { pairs: Array.from(groups.values(), ({ code, group }) => [code, group]), names };
}
