import { statSync } from "node:fs";
import { Session } from "../duckdb/session.ts";
import { fileKind } from "../input/files/file-kind.ts";
import { attachDuckDb } from "../input/formats/databases/attach.ts";
import { describeWarehouse, type Warehouse } from "../input/formats/warehouse/schema.ts";
import type { SourceContext } from "../input/source/source.ts";
import { SequelaError } from "../support/errors.ts";
import type { Incoming } from "./incoming.ts";
import { compareVisits, countVisits, keyedAlike, mergedRecords, type OnConflict, type VisitChanges } from "./merge.ts";
import { writeWarehouse } from "./write.ts";

async function openWarehouse(session: Session, path: string): Promise<Warehouse | undefined> {
  return (await fileKind(path)) === "duckdb"
    ? describeWarehouse(session, await attachDuckDb(session, path), path)
    : undefined;
}

/** Whether there is a warehouse to add to. Any other file there is refused, since it would be lost. */
export async function warehouseExists(path: string): Promise<boolean> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || (stats.isFile() && stats.size === 0)) return false;
  await using session = new Session();
  if (stats.isFile() && (await openWarehouse(session, path))) return true;
  throw new SequelaError(
    (option) => `${path} is not a warehouse, and importing would destroy it. Give ${option("into")} another name.`,
  );
}

/** Makes a warehouse of the incoming records alone. */
export async function storeAfresh(incoming: Incoming, path: string, { session }: SourceContext): Promise<VisitChanges> {
  const { records, names, diagnoses, hasOpaqueCodes, unordered } = incoming;
  if (diagnoses === 0) throw new SequelaError(`The source has no diagnoses, so ${path} was not written.`);
  await writeWarehouse(session, path, {
    records: `SELECT * EXCLUDE (position) FROM ${records.sql} ORDER BY position`,
    names: `FROM ${names}`,
    hasOpaqueCodes,
    unordered,
  });
  return { added: await countVisits(session, records), replaced: 0, unchanged: 0, absent: 0 };
}

/** Merges the incoming records into the warehouse that is there. */
export async function storeMerged(
  incoming: Incoming,
  path: string,
  { session, task }: SourceContext,
  onConflict?: OnConflict,
): Promise<VisitChanges> {
  const { database, columns, hasOpaqueCodes, unordered } = (await openWarehouse(session, path)) as Warehouse;
  const all = { sql: `(SELECT rowid AS position, * FROM ${database}.records)`, columns };
  const [stored, arriving] = keyedAlike(all, incoming.records, onConflict);
  const changes = await compareVisits(session, stored, arriving, { ...task, onConflict });
  if (incoming.hasOpaqueCodes && !hasOpaqueCodes) {
    task.onNotice?.(`These items are not ICD codes, so all in ${path} are now taken as plain text.`);
  }
  await writeWarehouse(session, path, {
    records: await mergedRecords(session, stored, arriving, path),
    names: `SELECT code, icd_version, arg_max(name, age) AS name FROM (
        SELECT *, 0 AS age FROM ${database}.names UNION ALL SELECT *, 1 FROM ${incoming.names}) GROUP BY ALL ORDER BY ALL`,
    hasOpaqueCodes: hasOpaqueCodes || incoming.hasOpaqueCodes,
    unordered: unordered || incoming.unordered,
  });
  return changes;
}
