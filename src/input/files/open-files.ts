import { resolve } from "node:path";
import { type Session, sqlName, sqlPath } from "../../duckdb/session.ts";
import { SequelaError } from "../../support/errors.ts";
import { worded } from "../../support/option-names.ts";
import { addAllExcluded } from "../source/exclusions.ts";
import type { FileOptions } from "../source/options.ts";
import type { SqlTable } from "../source/source.ts";
import { type DelimitedFile, openDelimited, type Repairs } from "./delimited.ts";
import { UTF8, writeCopy } from "./encoding.ts";
import { kindOfBytes, readHead, unpackedChunks } from "./file-kind.ts";
import { distinctNames } from "./header.ts";
import { checkRejects } from "./rejects.ts";

/** Thrown when a file must be read again, now that more is known of it. */
export class ReadAgain extends Error {}

async function openParquet(path: string, name: string, session: Session): Promise<SqlTable> {
  const scan = `read_parquet(${sqlPath(resolve(path))}, hive_partitioning = false)`;
  const stored = await session.columnsOf(scan).catch((error: Error) => {
    if (error instanceof SequelaError || session.options.signal?.aborted) throw error;
    throw new SequelaError(`${name} is a damaged or incomplete Parquet file. Copy or export it again.`);
  });
  const columns = distinctNames(stored.map((column) => column.name));
  const cells = stored.map(({ name, isList }, index) => {
    const text = isList ? `array_to_string(${sqlName(name)}, ';')` : `${sqlName(name)}::VARCHAR`;
    return `${text} AS ${sqlName(columns[index])}`;
  });
  return { name, columns, sql: `(SELECT ${cells} FROM ${scan})` };
}

/** Opens the files of one reading, and afterwards answers for every line of them. */
export class OpenFiles {
  readonly #session: Session;
  readonly #options: FileOptions;
  /** By name, since a private copy has a new path at each reading. */
  readonly #repairs: Map<string, Repairs>;
  readonly #tables = new Map<string, SqlTable>();
  readonly #delimited: DelimitedFile[] = [];

  constructor(session: Session, options: FileOptions, repairs: Map<string, Repairs>) {
    this.#session = session;
    this.#options = options;
    this.#repairs = repairs;
  }

  async open(path: string, name: string): Promise<SqlTable> {
    const table = this.#tables.get(path) ?? (await this.#openNew(path, name));
    this.#tables.set(path, table);
    return table;
  }

  async #openNew(path: string, name: string): Promise<SqlTable> {
    const session = this.#session;
    const { bytes, gzipped } = await readHead(path, 512);
    const kind = kindOfBytes(bytes);
    if (kind === "parquet") {
      return openParquet(gzipped ? await writeCopy(unpackedChunks(path), session.folder) : path, name, session);
    }
    if (kind !== "text")
      throw new SequelaError(`${name} is not a table that Sequela can read. Save it as CSV or Parquet.`);
    const encoding = this.#options.encoding?.replace(/^utf-?8$/i, UTF8);
    const { quotes } = this.#options;
    const repairs = { ...(quotes === "none" && { quoting: quotes }), ...this.#repairs.get(name) };
    const file = await openDelimited(path, name, session, { repairs, encoding, trustsQuotes: quotes === "strict" });
    this.#delimited.push(file);
    return file;
  }

  #repair({ name, repairs }: DelimitedFile, more: Repairs): void {
    this.#repairs.set(name, { ...repairs, ...more });
  }

  /** The lines that were not rows, by reason. Throws ReadAgain, or at a row that cannot be parsed. */
  async checkRows(): Promise<Record<string, number>> {
    const all: Record<string, number> = {};
    for (const file of this.#delimited) {
      const { excluded, repair } = await checkRejects(file, this.#session, this.#options.skipBadRows === true);
      if (repair) {
        this.#repair(file, repair);
        throw new ReadAgain();
      }
      addAllExcluded(all, excluded);
    }
    for (const { name, encoding } of this.#options.encoding ? [] : this.#delimited) {
      if (encoding.startsWith("UTF")) continue;
      this.#session.options.onNotice?.(
        (option) => `Read ${name} as ${encoding}. If names look wrong, give ${option("encoding")}.`,
      );
    }
    return all;
  }

  /** What to throw in place of an error that DuckDB raised over these files. */
  explain(error: unknown): unknown {
    const guessed = this.#options.encoding
      ? undefined
      : this.#delimited.find(({ encoding }) => !encoding.startsWith("UTF"));
    if (error instanceof SequelaError && guessed?.columns.some((column) => /[^ -~]/.test(column))) {
      const { wording } = error;
      error.reword(
        (option) =>
          `${worded(wording, option)} (It was read as ${guessed.encoding}. If that is wrong, give ${option("encoding")}.)`,
      );
    }
    if (error instanceof SequelaError || !(error instanceof Error)) return error;
    const [, cause] = /^(?:IO|Invalid Input|Conversion|Invalid|Permission) Error: (.*)/.exec(error.message) ?? [];
    if (cause === undefined) return error;
    // This is how DuckDB answers line ends of two kinds, and it does not say in which file.
    const suspects = this.#delimited.filter(({ repairs }) => !repairs.recode && cause.includes("state machine"));
    for (const file of suspects) this.#repair(file, { recode: true });
    if (suspects.length > 0) return new ReadAgain();
    const names = [...this.#tables.values()].map(({ name }) => name);
    return new SequelaError(
      `Cannot read ${names.length === 1 ? names[0] : "the input"}: ${cause}. Check that it is whole.`,
    );
  }
}
