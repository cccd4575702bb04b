import { readdir, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { SequelaError } from "../../support/errors.ts";
import { withCommas } from "../../support/wording.ts";

export interface ListedFile {
  path: string;
  /** Its name without extensions; for a numbered shard, its folder's name. */
  title: string;
  /** 0 if the user named it, 1 if it lies directly in a folder that they named, and so on. */
  depth: number;
}

const MOST_DEPTH = 6;
const MOST_FILES = 1_000_000;

const DATA_FILE = /\.(csv|tsv|tab|psv|txt|parquet|json|jsonl|ndjson|xls[xm])(\.gz)?$/i;
/** Hidden files, Office's lock files, the markers that Spark and macOS leave, and papers that come with data. */
const NEVER_DATA =
  /^([._]|~\$|node_modules$|(licen[cs]e|readme|changelog|sha\d+sums|notes?|manifest|dataset(?=\.json)|datapackage|log)\b)/i;
const SHARD = /^(part|data|shard|chunk)?[-_ ]?\d/i;

function titleOf(path: string, depth: number): string {
  const stem = basename(path).replace(DATA_FILE, "");
  if (depth < 2 || !SHARD.test(stem)) return stem;
  // Partitions such as year=2020 lie between a table's folder and its files.
  return (
    dirname(path)
      .split(/[\\/]/)
      .findLast((folder) => !folder.includes("=")) ?? stem
  );
}

async function listFolder(folder: string, depth: number, files: ListedFile[]): Promise<void> {
  if (depth > MOST_DEPTH) {
    throw new SequelaError(
      `${folder} lies more than ${MOST_DEPTH - 1} folders deep. Name the folder that holds the data.`,
    );
  }
  const entries = (await readdir(folder, { withFileTypes: true })).filter(({ name }) => !NEVER_DATA.test(name));
  const names = new Set(entries.map(({ name }) => name));
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name);
    if (entry.isFile() && !DATA_FILE.test(entry.name)) continue;
    const found = await stat(path);
    const isUnpackedBeside = entry.name.endsWith(".gz") && names.has(entry.name.slice(0, -3));
    if (found.isDirectory()) await listFolder(path, depth + 1, files);
    else if (DATA_FILE.test(entry.name) && found.size > 0 && !isUnpackedBeside)
      files.push({ path, title: titleOf(path, depth), depth });
    if (files.length > MOST_FILES) {
      throw new SequelaError(
        `${folder} holds over ${withCommas(MOST_FILES)} files. Join them into fewer, larger ones.`,
      );
    }
  }
}

/** The files that were named, and those in the folders that were named that could hold data, in a fixed order. */
export async function listFiles(paths: string[]): Promise<ListedFile[]> {
  const files: ListedFile[] = [];
  for (const path of paths) {
    if ((await stat(path)).isDirectory()) await listFolder(path, 1, files);
    else files.push({ path, title: titleOf(path, 0), depth: 0 });
  }
  return files;
}
