import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { packageFile } from "../support/package-files.ts";
import { firstFew } from "../support/wording.ts";
import { categoryOf, type IcdCode, icdOfPrinted, isCategory, printIcd } from "./icd.ts";
import { tableAt } from "./shipped-tables.ts";
import { valueAt } from "./table.ts";
import { type Coding, isBuiltIn, type Vocabulary } from "./vocabulary.ts";

const NEWLINE = 10;
const tables = new Map<string, Buffer>();

/** Lines of a code, a tab and a title, sorted as text. Most jobs need only the small table of categories. */
function tableFor(icd: IcdCode): Buffer {
  const name = `icd${icd.version}-${isCategory(icd) ? "categories.tsv" : "codes.tsv.br"}`;
  let table = tables.get(name);
  if (!table) {
    table = readFileSync(packageFile(`data/titles/${name}`));
    if (!isCategory(icd)) {
      const zlib: typeof import("node:zlib") = createRequire(import.meta.url)("node:zlib");
      table = zlib.brotliDecompressSync(table, { chunkSize: 2 ** 24 });
    }
    tables.set(name, table);
  }
  return table;
}

/** The title of exactly this code. The table is searched as bytes: parsing its 100,000 lines would take far longer. */
export function titleOf(icd: IcdCode): string | undefined {
  const table = tableFor(icd);
  const key = `${icd.code}\t`;
  let low = 0;
  let high = table.length;
  while (low < high) {
    let start = (low + high) >>> 1;
    while (start > low && table[start - 1] !== NEWLINE) start--;
    let order = 0;
    for (let i = 0; i < key.length && order === 0; i++) order = table[start + i] - key.charCodeAt(i);
    if (order === 0) return table.toString("utf8", start + key.length, table.indexOf(NEWLINE, start));
    if (order > 0) high = start;
    else low = table.indexOf(NEWLINE, start) + 1;
  }
  return undefined;
}

export function titleOfGroup(label: string, group: Coding["group"]): string | undefined {
  return isBuiltIn(group) ? valueAt(tableAt("titles/groups.tsv"), `${group} ${label}`) : undefined;
}

/** By item: the name from the data or the user, else the code's title, else its category's, else "". */
export function namesOf({ codes, coding, names }: Vocabulary, isNeeded?: (item: number) => boolean): string[] {
  // Among tens of thousands of full codes, most of the time would go to names that nobody sees.
  const isSkipped = (item: number): boolean => coding.group === "code" && isNeeded?.(item) === false;
  const icds = codes.map((code, item) => (isSkipped(item) ? undefined : icdOfPrinted(code, coding)));
  const keptApart = coding.group === "category" ? icds.filter((icd) => icd && !isCategory(icd)) : [];
  return icds.map((icd, item) => {
    if (!icd) return names?.get(codes[item]) ?? titleOfGroup(codes[item], coding.group) ?? "";
    const category = categoryOf(icd);
    const name =
      names?.get(codes[item]) ?? titleOf(icd) ?? names?.get(printIcd(category, coding.system)) ?? titleOf(category);
    const taken = keptApart.flatMap((other) =>
      other && other !== icd && other.version === icd.version && other.code.startsWith(icd.code)
        ? [printIcd(other, "none")]
        : [],
    );
    return name && taken.length > 0 ? `${name} (except ${firstFew(taken, 3)})` : (name ?? "");
  });
}
