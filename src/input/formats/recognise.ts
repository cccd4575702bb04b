import { SequelaError } from "../../support/errors.ts";
import { firstFew } from "../../support/wording.ts";
import { type FileKind, kindOfBytes, readHead, TABLE_FORMATS } from "../files/file-kind.ts";
import type { Source, SourceContext } from "../source/source.ts";
import { type CatalogTable, wholeTable } from "./catalog.ts";
import { looksLikeAddress } from "./databases/address.ts";
import { attachDuckDb } from "./databases/attach.ts";
import { duckDbTables } from "./databases/duckdb-file.ts";
import { readDatabase } from "./databases/read-database.ts";
import { workbookTables } from "./excel/workbook.ts";
import { readFhir } from "./fhir/read-fhir.ts";
import { BadLines } from "./json/pieces.ts";
import { openJsonRecords } from "./json/records.ts";
import { type ListedFile, listFiles } from "./list-files.ts";
import { readCatalog } from "./read-catalog.ts";
import { readWarehouse } from "./warehouse/read.ts";
import { describeWarehouse } from "./warehouse/schema.ts";

type KnownFile = ListedFile & { kind: FileKind | "fhir" };

async function kindOf(path: string): Promise<KnownFile["kind"]> {
  const { bytes } = await readHead(path);
  const kind = kindOfBytes(bytes);
  // Without its zero bytes, UTF-16 reads like UTF-8.
  const isFhir = kind === "json" && /"resourceType"\s*:/.test(bytes.toString("latin1").replaceAll("\0", ""));
  return isFhir ? "fhir" : kind;
}

async function tablesOf(file: KnownFile, context: SourceContext, badLines: BadLines): Promise<CatalogTable[]> {
  const { path, title, depth, kind } = file;
  const about = { name: path, title, depth };
  if (kind === "zip") return workbookTables(file, context);
  if (kind === "json")
    return [wholeTable({ ...about, container: "JSON" }, () => openJsonRecords(path, context, badLines))];
  if (kind === "text" || kind === "parquet")
    return [wholeTable({ ...about, container: TABLE_FORMATS[kind] }, () => context.openTable(path))];
  if (kind === "model") {
    throw new SequelaError(
      `${path} is a Sequela model, not records. Give it to predict, report or serve, or give the records here.`,
    );
  }
  if (kind !== "binary")
    throw new SequelaError(
      `${path} cannot be read together with other input. Give it alone, or import each into one warehouse.`,
    );
  throw new SequelaError(
    `${path} is not in a format that Sequela reads. If it is an old or password-protected workbook, or comes from ` +
      "a statistics package, save it as .xlsx, CSV or Parquet.",
  );
}

async function readDuckDb(path: string, context: SourceContext): Promise<Source> {
  const database = await attachDuckDb(context.session, path);
  const warehouse = await describeWarehouse(context.session, database, path);
  if (warehouse) return readWarehouse(warehouse, path, context);
  return readCatalog(await duckDbTables(database, path, context), path, context);
}

/** Finds the format of whatever is not one plain table. */
export async function recognise(paths: string[], context: SourceContext): Promise<Source> {
  if (paths.some(looksLikeAddress)) {
    throw new SequelaError(
      "An address is no input. Copy a database into a warehouse with `sequela import`, " +
        "or download the file, and give that.",
    );
  }
  const name = firstFew(paths, 3);
  const files: KnownFile[] = [];
  for (const file of await listFiles(paths)) files.push({ ...file, kind: await kindOf(file.path) });
  if (files.length === 0) throw new SequelaError(`${name} holds no CSV, Parquet, Excel or JSON file.`);

  const [first] = files;
  if (files.length === 1 && first.kind === "duckdb") return readDuckDb(first.path, context);
  if (files.length === 1 && first.kind === "sqlite") return readDatabase(first.path, {}, context);
  const resources = files.filter(({ kind }) => kind === "fhir");
  const others = files.filter(({ kind }) => kind !== "fhir");
  if (resources.length > 0 && others.every(({ depth, kind }) => depth > 0 || kind === "json")) {
    if (others.length > 0)
      context.task.onNotice?.(`Not FHIR, and not used: ${firstFew(others.map(({ path }) => path))}.`);
    return readFhir(
      resources.map(({ path }) => path),
      name,
      context,
    );
  }

  const badLines = new BadLines(context.skipBadRows);
  const catalog: CatalogTable[] = [];
  for (const file of files) catalog.push(...(await tablesOf(file, context, badLines)));
  const source = await readCatalog(catalog, name, context);
  return { ...source, excluded: { ...source.excluded, ...badLines.excluded } };
}
