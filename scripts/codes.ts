// Makes data/codes from the official tables. data/README.md lists them.
import { writeFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";
import { pathOfTable, type TableName } from "../src/codes/shipped-tables.ts";
import { type CodeTree, type Entries, icd9Tree, icd10Tree } from "./codes/code-tree.ts";
import { conversionEntries } from "./codes/conversion.ts";
import { courseEntries } from "./codes/course.ts";
import { ageEntries, sexEntries, wholeEntries } from "./codes/edits.ts";
import { ccsEntries, ccsrEntries, groupTitles, indexEntries, indexWeights } from "./codes/groups.ts";
import { familyEntries, noteEntries } from "./codes/relations.ts";

function write(path: string, entries: Entries): void {
  const text = Array.from(entries, ([key, value]) => `${key}\t${value}\n`)
    .sort()
    .join("");
  writeFileSync(`data/${path}`, path.endsWith(".br") ? brotliCompressSync(text) : text);
  console.log(`${path}: ${entries.size} entries`);
}

const TABLES: Record<TableName, (tree: CodeTree, other: CodeTree) => Entries> = {
  whole: wholeEntries,
  sex: sexEntries,
  age: ageEntries,
  conversion: conversionEntries,
  course: courseEntries,
  family: familyEntries,
  notes: noteEntries,
  ccs: ccsEntries,
  ccsr: ccsrEntries,
  charlson: (tree) => indexEntries("charlson", tree),
  elixhauser: (tree) => indexEntries("elixhauser", tree),
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TABLES);
const trees = [icd9Tree(), icd10Tree()];
for (const name of wanted as TableName[]) {
  for (const [place, tree] of trees.entries()) {
    write(pathOfTable(name, tree.version), TABLES[name](tree, trees[1 - place]));
  }
}
write("titles/groups.tsv", groupTitles());
write("codes/index-weights.tsv", indexWeights());
