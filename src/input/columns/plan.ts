import type { Task } from "../../support/task.ts";
import { firstFew } from "../../support/wording.ts";
import { type ColumnMap, columnsOfLayout, type Role, type VisitRole } from "../source/roles.ts";
import { normalName } from "./column-names.ts";
import { findCodes } from "./find-codes.ts";
import { findCodeType, findDatesOfCodes, findFlags, findVersions } from "./find-details.ts";
import { findDates, findPatientIds, findSexes, findVisitIds, isDischarge, type VisitColumns } from "./find-visits.ts";
import { findLayout, findVisitColumns, type LayoutOptions } from "./layout.ts";
import { type Profile, profilesOf, type Sample } from "./profile.ts";

export interface PlanOptions extends LayoutOptions, Task {
  codeSystem?: string;
  /** Set for one of several tables, whose ids and dates may be in another. */
  isJoined?: boolean;
}

/** Whether the header leaves nothing for the values to tell, so that a clean file pays nothing for them. */
export function needsSample(columns: readonly string[], options: LayoutOptions): boolean {
  const layout = findLayout(columns, options);
  if (!layout || layout.diagnoses.length > 1 || normalName(layout.visit.death_date ?? "") === "dod") return true;
  return columnsOfLayout(layout).length < columns.length;
}

/** Hands out the columns of a sample that neither the user nor their headers have given a role. */
class Planner {
  readonly map: ColumnMap;
  readonly #table: string;
  readonly #profiles: Profile[];
  readonly #given: ColumnMap;

  constructor(table: string, sample: Sample, given: ColumnMap) {
    this.map = { ...given };
    this.#table = table;
    this.#profiles = profilesOf(sample);
    this.#given = given;
  }

  get #layout(): ReturnType<typeof findLayout> & object {
    const columns = this.#profiles.map(({ name }) => name);
    return findLayout(columns, this) ?? { visit: findVisitColumns(columns, this), diagnoses: [] };
  }

  get #unused(): Profile[] {
    const used = new Set([...columnsOfLayout(this.#layout), ...Object.values(this.map).flat()]);
    return this.#profiles.filter(({ name }) => !used.has(name));
  }

  get #codes(): Profile[] {
    return this.#layout.diagnoses.map(({ code }) => this.#profileOf(code));
  }

  get #visit(): VisitColumns {
    return Object.fromEntries(
      Object.entries(this.#layout.visit).map(([role, column]) => [role, this.#profileOf(column)]),
    );
  }

  #profileOf(column: string): Profile {
    return this.#profiles.find(({ name }) => name === column) as Profile;
  }

  /** Gives a role what `find` finds, unless it has a column already or the user has spoken of it. */
  #fill(role: Role, find: () => Profile | string[] | undefined): void {
    const { visit, diagnoses } = this.#layout;
    if (role in this.map || visit[role as VisitRole] || diagnoses.some((diagnosis) => role in diagnosis)) return;
    const found = find();
    if (found) this.map[role] = Array.isArray(found) ? found : found.name;
  }

  chooseCodes({ onNotice }: Task): void {
    const [named, [first]] = [this.#codes, this.#layout.diagnoses];
    const { columns, others } = findCodes(
      this.#table,
      named,
      this.#unused,
      named.length === 1 && first.rank !== undefined,
    );
    if (columns !== named) this.map.code = columns.map(({ name }) => name);
    if (others.length === 0) return;
    onNotice?.(`Not read, since they are not the visit's own diagnoses: ${firstFew(others.map(({ name }) => name))}.`);
  }

  chooseDetails(): void {
    const codes = this.#codes;
    if (codes.length === 1) {
      this.#fill("icd_version", () => findVersions(this.#unused));
      this.#fill("code_type", () => findCodeType(this.#unused));
    }
    const flagged = this.#layout.diagnoses.flatMap(({ present_on_admission: flag }) =>
      flag ? this.#profileOf(flag) : [],
    );
    if (!("present_on_admission" in this.#given) && flagged.length < codes.length) {
      const flags = findFlags(codes, [...flagged, ...this.#unused]);
      if (flags && flags.filter(Boolean).length > flagged.length) this.map.present_on_admission = flags;
    }
    this.#fill("date", () => findDatesOfCodes(this.#table, codes, this.#unused));
  }

  chooseVisits(isJoined: boolean): void {
    const [table, isWide] = [this.#table, this.#codes.length !== 1];
    const { death_date: death } = this.#visit;
    if (death && !("death_date" in this.#given) && isDischarge(death, this.#visit)) {
      Object.assign(this.map, { death_date: [] }, !this.#visit.discharge_date && { discharge_date: death.name });
    }
    this.#fill("sex", () => findSexes(this.#unused));
    const fillDate = (): void => {
      if (!this.#visit.visit_order) this.#fill("date", () => findDates(table, this.#unused, this.#visit, isWide));
    };
    // Dates help to tell patients from visits, and patients to tell a visit's date from a birth.
    fillDate();
    if (isJoined) return;
    this.#fill("patient_id", () => findPatientIds(table, this.#unused, this.#visit, isWide));
    fillDate();
    if (!isWide && !this.#visit.visit_order)
      this.#fill("visit_id", () => findVisitIds(table, this.#unused, this.#visit));
  }
}

/**
 * The user's map, with what a table's first rows add to its header. Stops with a question where a column that would
 * change the result cannot be placed.
 */
export function planColumns(table: string, sample: Sample, options: PlanOptions): ColumnMap {
  const { map = {}, codeSystem, isJoined = false } = options;
  if (sample.rows.length === 0) return map;
  const planner = new Planner(table, sample, map);
  if (map.code === undefined && codeSystem !== "none") planner.chooseCodes(options);
  planner.chooseDetails();
  if (isJoined || findLayout(sample.columns, planner)) planner.chooseVisits(isJoined);
  return planner.map;
}
