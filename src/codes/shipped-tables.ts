import { readTable } from "#read-table";
import type { IcdVersion } from "./vocabulary.ts";

/** Each is a file of `data/codes` for each version. The small ones are plain text, which is read sooner. */
const FILES = {
  whole: "whole.tsv.br",
  conversion: "conversion.tsv.br",
  ccs: "ccs.tsv.br",
  ccsr: "ccsr.tsv.br",
  charlson: "charlson.tsv",
  elixhauser: "elixhauser.tsv",
  sex: "sex.tsv",
  age: "age.tsv",
  course: "course.tsv.br",
  family: "family.tsv.br",
  notes: "notes.tsv.br",
};

export type TableName = keyof typeof FILES;

/** Tables by their path, as plain data. */
export type CodeTables = Record<string, string>;

const loaded: CodeTables = {};

export function pathOfTable(name: TableName, version: IcdVersion): string {
  return `codes/icd${version}-${FILES[name]}`;
}

/** A table of `data/`, read when it is first needed. */
export function tableAt(path: string): string {
  loaded[path] ??= readTable(path);
  return loaded[path];
}

export function shippedTable(name: TableName, version: IcdVersion): string {
  return tableAt(pathOfTable(name, version));
}

/** Tables to send to a browser or a cluster, which has no `data/`. */
export function packTables(names: readonly TableName[], versions: readonly IcdVersion[]): CodeTables {
  const paths = names.flatMap((name) => versions.map((version) => pathOfTable(name, version)));
  return Object.fromEntries(paths.map((path) => [path, tableAt(path)]));
}

export function receiveTables(tables: CodeTables): void {
  Object.assign(loaded, tables);
}
