import { chmod, copyFile, open } from "node:fs/promises";
import { join } from "node:path";
import { type Session, sqlText } from "../duckdb/session.ts";
import { FORMAT_VERSION, type Warehouse } from "../input/formats/warehouse/schema.ts";
import { writeAtomically } from "../support/temporary.ts";

const OWNER_ONLY = 0o600;

interface Contents extends Pick<Warehouse, "hasOpaqueCodes" | "unordered"> {
  /** Queries for the two tables. */
  records: string;
  names: string;
}

/**
 * Builds a warehouse in the session's private folder, and puts it in place in one step. The old file is never written
 * to, so its readers go on undisturbed, a crash leaves it whole, and what was deleted does not linger in its free space.
 */
export async function writeWarehouse(session: Session, path: string, contents: Contents): Promise<void> {
  const built = join(session.folder, "next.duckdb");
  await session.run(
    `ATTACH ${sqlText(built)} AS next;
    CREATE TABLE next.sequela_warehouse AS SELECT ${FORMAT_VERSION} AS format_version,
      ${contents.hasOpaqueCodes} AS opaque_codes, ${contents.unordered} AS unordered;
    CREATE TABLE next.names AS ${contents.names};
    CREATE TABLE next.records AS ${contents.records};
    CHECKPOINT next;
    DETACH next`,
    "Storing",
  );
  await chmod(built, OWNER_ONLY);
  await writeAtomically(path, async (draft) => {
    await copyFile(built, draft);
    const file = await open(draft, "r+");
    await file.sync().finally(() => file.close());
    session.options.signal?.throwIfAborted();
  });
}
