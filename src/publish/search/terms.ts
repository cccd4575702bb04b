import { readTable } from "#read-table";
import { itemsOf } from "../../codes/grouping.ts";
import { categoryOf, type IcdCode, icdOfPrinted, listKey } from "../../codes/icd.ts";
import { type CodeRange, inRange } from "../../codes/ranges.ts";
import { codesBehind } from "../../codes/traits.ts";
import type { Coding, IcdVersion } from "../../codes/vocabulary.ts";
import type { SearchableModel } from "./searchable.ts";

interface Row {
  icd: IcdCode;
  key: string;
  terms: string;
}

/** In the order of the ICD list. Each line is an undotted code and its terms, with tabs between. */
function readRows(version: IcdVersion): Row[] {
  return readTable(`search/icd${version}-terms.tsv.br`)
    .split("\n")
    .map((line) => {
      const tab = line.indexOf("\t");
      const icd = { version, code: line.slice(0, tab) };
      return { icd, key: listKey(icd), terms: line.slice(tab + 1) };
    });
}

/** The rows of the codes within a range, and of the headings above its first code. */
function rowsFor(rows: Row[], range: CodeRange): Row[] {
  const category = listKey(categoryOf(range.first));
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (rows[middle].key < category) low = middle + 1;
    else high = middle;
  }
  const found: Row[] = [];
  for (const { lastKey, firstKey } = range; rows[low]?.key < lastKey || rows[low]?.key.startsWith(lastKey); low++) {
    if (inRange(rows[low].key, range) || firstKey.startsWith(rows[low].key)) found.push(rows[low]);
  }
  return found;
}

function termsOf(code: string, coding: Coding, rowsOf: (version: IcdVersion) => Row[]): string {
  const rows = codesBehind(code, coding).flatMap((range) => rowsFor(rowsOf(range.first.version), range));
  // A full code that was kept apart from its category takes its terms with it.
  const mayLose = coding.group === "category" && coding.keptApart && icdOfPrinted(code, coding);
  const own = mayLose ? rows.filter(({ icd }) => itemsOf(icd, coding).includes(code)) : rows;
  return [...new Set(own)].map(({ terms }) => terms).join("\t");
}

/** The model with the other names of its diseases. They come from the ICD, and say nothing of any patient. */
export function withTerms<Model extends SearchableModel>(model: Model): Model & { terms: string[] } {
  if (model.terms) return model as Model & { terms: string[] };
  const tables = new Map<IcdVersion, Row[]>();
  const rowsOf = (version: IcdVersion): Row[] => tables.getOrInsertComputed(version, readRows);
  return { ...model, terms: model.diseases.map(({ code }) => termsOf(code, model.coding, rowsOf)) };
}
