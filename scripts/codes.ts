// Makes data/codes from the official tables. data/README.md lists them.
import { writeFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";
import { pathOfTable, type TableName } from "../src/codes/shipped-tables.ts";
import { type CodeTree, type Entries, icd9Tree, icd10Tree } from "./codes/code-tree.ts";
import { ageEntries, sexEntries, wholeEntries } from "./codes/edits.ts";

function write(path: string, entries: Entries): void {
  const text = Array.from(entries, ([key, value]) => `${key}\t${value}\n`)
    .sort()
    .join("");
  writeFileSync(`data/${path}`, path.endsWith(".br") ? brotliCompressSync(text) : text);
  console.log(`${path}: ${entries.size} entries`);
}

const TABLES: Partial<Record<TableName, (tree: CodeTree, other: CodeTree) => Entries>> = {
  whole: wholeEntries,
  sex: sexEntries,
  age: ageEntries,
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TABLES);
const trees = [icd9Tree(), icd10Tree()];
for (const name of wanted as TableName[]) {
  for (const [place, tree] of trees.entries()) {
    const entries = TABLES[name]?.(tree, trees[1 - place]);
    if (entries?.size) write(pathOfTable(name, tree.version), entries);
  }
}
