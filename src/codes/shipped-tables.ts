import { readFileSync } from "node:fs";
import { packageFile } from "../support/package-files.ts";
import type { IcdVersion } from "./vocabulary.ts";

/** Each is a file of `data/codes` for each version. The small ones are plain text, which is read sooner. */
const FILES = { whole: "whole.tsv.br", sex: "sex.tsv", age: "age.tsv" };

export type TableName = keyof typeof FILES;

const loaded = new Map<string, string>();

export function pathOfTable(name: TableName, version: IcdVersion): string {
  return `codes/icd${version}-${FILES[name]}`;
}

function readTable(path: string): string {
  const bytes = readFileSync(packageFile(`data/${path}`));
  if (!path.endsWith(".br")) return bytes.toString();
  return process
    .getBuiltinModule("node:zlib")
    .brotliDecompressSync(bytes, { chunkSize: 2 ** 20 })
    .toString();
}

/** It is read when it is first needed. */
export function shippedTable(name: TableName, version: IcdVersion): string {
  return loaded.getOrInsertComputed(pathOfTable(name, version), readTable);
}
