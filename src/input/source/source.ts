import type { IcdVersion } from "../../codes/vocabulary.ts";
import type { Session } from "../../duckdb/session.ts";
import type { Task } from "../../support/task.ts";
import type { SourceOptions } from "./options.ts";
import type { ColumnMap, Layout } from "./roles.ts";

/** Rows that DuckDB can read. */
export interface SqlTable {
  /** For messages: a file's path as the user gave it, or a table's name. */
  name: string;
  /** As the header spells them, trimmed and made distinct. */
  columns: string[];
  /** What may follow FROM. Every column is text, and an empty cell is NULL or ''. */
  sql: string;
  /** Its first rows, where those are at hand without a query. */
  firstRows?(): string[][];
  /** Starts any work that can go on while it is scanned. */
  onScan?(): void;
  /** Where a value first stands, such as "line 12". Called only to word an error. */
  locate?(column: string, value: string): Promise<string | undefined>;
}

/** A table of diagnoses, long or wide. Its values are still as they were written. */
export interface DiagnosisTable extends SqlTable {
  /** Where absent, it is recognised from `columns` and the user's map. A role's own name is always recognised. */
  layout?: Layout;
  /** For a table that stands alone: the map that gave it that layout. */
  plan?: ColumnMap;
  /** Set where the order of its columns says nothing of rank. */
  isUnranked?: boolean;
}

export interface CodeName {
  code: string;
  version?: IcdVersion;
  name: string;
}

/** What the reader of a format yields. */
export interface Source {
  /** As `inspect` shows it, such as "MIMIC-IV". */
  format: string;
  /** Read one after another, as one set of records. */
  tables: DiagnosisTable[];
  /** Diagnoses that the reader itself left out, by reason. A reason is fixed words, never a value from the data. */
  excluded?: Record<string, number>;
  /** Where the format says what its codes are. The user's own choice wins. */
  codeSystem?: "icd9" | "icd10" | "none";
  /** Set where the order of rows says nothing of rank, as after a join. A `rank` column still counts. */
  unordered?: boolean;
  /** Names that come with the data, for codes as they are recorded. A `name` column needs none of this. */
  names?(): Promise<CodeName[]>;
}

/** What the reader of a format is given. */
export interface SourceContext {
  session: Session;
  task: Task;
  map: ColumnMap;
  /** A further column that the caller wants, which a reader should pass on under this name if it has it. */
  stratum?: string;
  skipBadRows: boolean;
  indicators?: boolean;
  dateOrigin?: SourceOptions["dateOrigin"];
  dateOrder?: SourceOptions["dateOrder"];
  /** The sheets or tables that the user asked for. */
  table?: readonly string[];
  /** The user's own choice, if they made one. */
  codeSystem?: "icd9" | "icd10" | "none";
  /** Opens one delimited text file, as people save them, or one Parquet file. `name` stands for it in messages. */
  openTable(path: string, name?: string): Promise<SqlTable>;
  /**
   * Accounts for the rows of opened tables that were scanned and could not be parsed: throws, or gives their counts by
   * reason. Whoever uses a Source calls this after scanning it and before storing anything.
   */
  checkRows(): Promise<Record<string, number>>;
}
