import { SequelaError } from "../../support/errors.ts";
import { firstFew } from "../../support/wording.ts";
import { type ColumnMap, DIAGNOSIS_ROLES, type Layout, ROLES, type Role, VISIT_ROLES } from "../source/roles.ts";
import { isFurtherCodeName, isMainCodeName, normalName, numberedReadings, placeAmongNames } from "./column-names.ts";

export interface LayoutOptions {
  map?: ColumnMap;
  /** A further column to read. */
  stratum?: string;
}

/** The column that the user means by `name`, whatever its case and spacing. */
export function columnNamed(columns: readonly string[], name: string): string | undefined {
  return columns.includes(name) ? name : columns.find((column) => normalName(column) === normalName(name));
}

/** The names that the user gave for a role, or undefined if they gave none. */
function mappedNames(map: ColumnMap, role: Role): readonly string[] | undefined {
  const names = map[role];
  return typeof names === "string" ? [names].filter((name) => name !== "") : names;
}

/** Refuses a map that names a column that none of the tables has. */
export function checkMap(map: ColumnMap, columns: readonly string[]): void {
  for (const role of Object.keys(map) as Role[]) {
    const absent = mappedNames(map, role)?.find((name) => name !== "" && !columnNamed(columns, name));
    if (absent) {
      throw new SequelaError(
        (option) =>
          `${option("map")} ${role}: there is no column "${absent}". The columns are ${firstFew(columns, 40)}.`,
      );
    }
  }
}

/** Hands out a table's columns, each to one role. Those that the user mapped are never given to another. */
class Columns {
  readonly #all: readonly string[];
  readonly #map: ColumnMap;
  readonly #free: Map<string, string>;

  constructor(columns: readonly string[], map: ColumnMap) {
    this.#all = columns;
    this.#map = map;
    const mapped = new Set(ROLES.flatMap((role) => this.mapped(role) ?? []));
    this.#free = new Map(columns.filter((column) => !mapped.has(column)).map((column) => [column, normalName(column)]));
  }

  /** Undefined where the user said nothing that concerns this table. */
  mapped(role: Role): string[] | undefined {
    const names = mappedNames(this.#map, role);
    // An empty name keeps the place of a code column that has none of this role.
    const found = names?.flatMap((name) => (name === "" ? name : (columnNamed(this.#all, name) ?? [])));
    return found?.some(Boolean) || names?.length === 0 ? found : undefined;
  }

  named(passes: (name: string) => boolean): string[] {
    return [...this.#free].filter(([, name]) => passes(name)).map(([column]) => column);
  }

  /** The free column with the role's most usual name. */
  usual(role: Role): string | undefined {
    const place = (column: string): number => placeAmongNames(role, this.#free.get(column) ?? "") ?? 0;
    return this.named((name) => placeAmongNames(role, name) !== undefined).sort((a, b) => place(a) - place(b))[0];
  }

  /** The free columns such as dx1 and dx2 whose stem comes first by `placeOf`, by their numbers in order. */
  numbered(placeOf: (stem: string) => number | undefined): Map<number, string> {
    const found = [...this.#free.keys()].flatMap((column) => {
      const reading = numberedReadings(column).find(({ stem }) => placeOf(stem) !== undefined);
      return reading ? [{ column, ...reading, place: placeOf(reading.stem) ?? 0 }] : [];
    });
    found.sort((a, b) => a.place - b.place || a.number - b.number);
    return new Map(found.filter(({ stem }) => stem === found[0].stem).map(({ number, column }) => [number, column]));
  }

  take<T extends string | undefined>(column: T): T {
    if (column !== undefined) this.#free.delete(column);
    return column;
  }

  /** The one column of a role. */
  takeFor(role: Role): string | undefined {
    const mapped = this.mapped(role);
    return this.take(mapped ? mapped[0] : this.usual(role));
  }
}

/** Among columns for one thing, those that say they hold codes come before those that may hold names. */
function codesFirst(name: string): number {
  return /code|icd|编码|代码/.test(name) ? 0 : 1;
}

function findCodeColumns(columns: Columns): string[] {
  const mapped = columns.mapped("code");
  if (mapped) return mapped;
  const best = (passes: (name: string) => boolean): string[] =>
    columns
      .named(passes)
      .sort((a, b) => codesFirst(normalName(a)) - codesFirst(normalName(b)))
      .slice(0, 1);
  const main = best(isMainCodeName);
  const single = columns.usual("code");
  const further = [...columns.numbered((stem) => (isFurtherCodeName(stem) ? codesFirst(stem) : undefined)).values()];
  const numbered = [...columns.numbered((stem) => placeAmongNames("code", stem)).values()];
  const others = [...best(isFurtherCodeName), ...further];
  if (numbered.length > 0) {
    // Spreadsheets and pandas leave the first of dx, dx2, dx3 without its number.
    const { stem } = numberedReadings(numbered[0])[0];
    const first = main.length > 0 ? main : columns.named((name) => name === stem).slice(0, 1);
    if (first.length + numbered.length > 1 || !single) return [...first, ...numbered, ...others];
  }
  if (others.length > 0) return [...(main.length > 0 || !single ? main : [single]), ...others];
  return single ? [single] : main;
}

function findDiagnosisColumns(columns: Columns): Layout["diagnoses"] {
  let codes = findCodeColumns(columns);
  // A table with the names of diseases and no codes has the names for items.
  if (codes.length === 0)
    codes = columns.named((name) => /^(?:dia|dis|con|dx).*name$|诊断名称|疾病名称/.test(name)).slice(0, 1);
  const diagnoses: Layout["diagnoses"] = codes.map((code) => ({ code: columns.take(code) }));
  for (const role of DIAGNOSIS_ROLES.filter((each) => each !== "code")) {
    const mapped = columns.mapped(role);
    const numbered = columns.numbered((stem) => placeAmongNames(role, stem));
    // Of a wide row's unnumbered columns, only the version can speak for all its codes.
    const shared =
      codes.length === 1 || role === "icd_version" || mapped?.length === 1 ? columns.takeFor(role) : undefined;
    for (const [slot, diagnosis] of diagnoses.entries()) {
      const own = mapped ? mapped[slot] : numbered.get(numberedReadings(diagnosis.code)[0]?.number);
      if (own || shared) diagnosis[role] = own || shared;
    }
  }
  return diagnoses;
}

function takeVisitColumns(columns: Columns, all: readonly string[], stratum?: string): Layout["visit"] {
  const found = VISIT_ROLES.map((role) => [role, columns.takeFor(role)] as const);
  const visit: Layout["visit"] = Object.fromEntries(found.filter(([, column]) => column !== undefined));
  const asked = stratum && (columnNamed(all, stratum) ?? found.find(([role]) => role === stratum)?.[1]);
  if (asked) visit.stratum = asked;
  return visit;
}

/** The columns that speak of the patient or the visit, in a table that need not hold diagnoses. */
export function findVisitColumns(
  columns: readonly string[],
  { map = {}, stratum }: LayoutOptions = {},
): Layout["visit"] {
  return takeVisitColumns(new Columns(columns, map), columns, stratum);
}

/** Which column plays each role, by the user's map and else by name. Undefined if none holds codes. */
export function findLayout(all: readonly string[], { map = {}, stratum }: LayoutOptions = {}): Layout | undefined {
  const columns = new Columns(all, map);
  const diagnoses = findDiagnosisColumns(columns);
  if (diagnoses.length === 0) return undefined;
  const visit = takeVisitColumns(columns, all, stratum);
  // Beside another id, a bare "id" only numbers the rows.
  const [bareId] = columns.named((name) => name === "id");
  if (bareId && !visit.patient_id && !visit.visit_id && !columns.mapped("patient_id")) visit.patient_id = bareId;
  return { visit, diagnoses };
}
