import { type BuildOptions, codeHintsFor, type Decisions, removeEmptyColumns } from "../cleaning/build-cohort.ts";
import { dropUnidentified } from "../cleaning/cleaning.ts";
import { readCodeColumn } from "../cleaning/code-column.ts";
import { decideCodes } from "../cleaning/code-decisions.ts";
import { DATE_ROLES, decideDateOrders, doubtfulDates } from "../cleaning/dates.ts";
import { RecordFilter } from "../cleaning/record-filter.ts";
import { respellRecords } from "../cleaning/respell.ts";
import type { RawRecords } from "../input/scan/raw-records.ts";
import { addAllExcluded } from "../input/source/exclusions.ts";
import type { Layout, VisitRole } from "../input/source/roles.ts";
import type { CodeCell } from "../input/values/code-cells.ts";
import { respellersFor } from "../input/values/respell.ts";

interface LineCounts {
  rows: number;
  /** Lines that were no rows, by reason. */
  excluded: Record<string, number>;
}

/** What some rows show of the whole columns: distinct values, never a row. */
export interface Survey extends LineCounts {
  /** The roles whose columns hold any value. */
  roles: string[];
  cells: CodeCell[];
  values: Partial<Record<VisitRole, string[]>>;
}

/** What every partition must be told, to read its patients as one machine would have read them among all. */
export interface Agreement {
  decisions: Decisions;
  /** Without the columns that are empty throughout. */
  layout: Layout;
  /** Values that may stand in other partitions only, and bear on how this one's are read. */
  values: Survey["values"];
}

/** A 1 is male beside a 2, but not beside a 0. */
const READ_TOGETHER = ["sex", "setting", "outcome"] as const;

export function surveyRecords(raw: RawRecords, lines: LineCounts, options: BuildOptions): Survey {
  // Values go on as they were written, since each partition respells its own.
  const written = READ_TOGETHER.map((role) => [role, raw.visit[role]?.dictionary.texts()]);
  respellRecords(raw, options.layout ? respellersFor(options.layout, options.values) : {});
  removeEmptyColumns(raw);
  if (options.codeSystem === "none") delete raw.diagnosis.icd_version;
  const roles = Object.keys({ ...raw.visit, ...raw.diagnosis });
  const filter = new RecordFilter(raw, options.skipBadRows === true);
  dropUnidentified(raw, filter);
  const values: Survey["values"] = Object.fromEntries(written);
  for (const role of DATE_ROLES) values[role] = raw.visit[role] && [...doubtfulDates(raw.visit[role])];
  // The latest visit tells the century of a birth in '45.
  const isoDates = raw.visit.date?.dictionary.texts().filter((text) => /^\d{4}-\d\d-\d\d/.test(text)) ?? [];
  values.date?.push(...isoDates.sort().slice(-1));
  return { ...lines, roles, cells: readCodeColumn(raw, filter).cells.filter((cell) => cell !== undefined), values };
}

/** Adds up surveys as they come. */
export class SurveyTotal {
  readonly #lines: LineCounts = { rows: 0, excluded: {} };
  readonly #roles = new Set<string>();
  readonly #cells = new Map<string, CodeCell>();
  readonly #values = new Map<string, Set<string>>();

  add({ rows, excluded, roles, cells, values }: Survey): void {
    this.#lines.rows += rows;
    addAllExcluded(this.#lines.excluded, excluded);
    for (const role of roles) this.#roles.add(role);
    for (const cell of cells) {
      const key = `${cell.version} ${cell.text}`;
      this.#cells.set(key, { ...cell, count: cell.count + (this.#cells.get(key)?.count ?? 0) });
    }
    for (const [role, texts] of Object.entries(values)) {
      if (!texts) continue;
      const known = this.#values.get(role) ?? new Set();
      for (const text of texts) known.add(text);
      this.#values.set(role, known);
    }
  }

  sum(): Survey {
    const values = Object.fromEntries([...this.#values].map(([role, texts]) => [role, [...texts]]));
    return { ...this.#lines, roles: [...this.#roles], cells: [...this.#cells.values()], values };
  }
}

function withRoles({ visit, diagnoses }: Layout, roles: string[]): Layout {
  const kept = <T extends object>(columns: T): T =>
    Object.fromEntries(
      Object.entries(columns).filter(([role]) => roles.includes(role) || role.startsWith("code")),
    ) as T;
  return { visit: kept(visit), diagnoses: diagnoses.map(kept) };
}

/** Decides, from the survey of the whole input. */
export function agree({ roles, cells, values }: Survey, layout: Layout, options: BuildOptions): Agreement {
  const decisions = {
    codes: decideCodes(cells, codeHintsFor(options)),
    dateOrders: decideDateOrders(values, options),
  };
  return { decisions, layout: withRoles(layout, roles), values };
}
