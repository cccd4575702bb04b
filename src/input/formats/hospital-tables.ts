import { SequelaError } from "../../support/errors.ts";
import { firstFew } from "../../support/wording.ts";
import { normalName } from "../columns/column-names.ts";
import type { LayoutOptions } from "../columns/layout.ts";
import { findLayout, findVisitColumns } from "../columns/layout.ts";
import { needsSample, planColumns } from "../columns/plan.ts";
import { sampleOf } from "../columns/plan-table.ts";
import { SAMPLE_ROWS, type Sample } from "../columns/profile.ts";
import type { ColumnMap, Layout } from "../source/roles.ts";
import type { DiagnosisTable, Source, SourceContext } from "../source/source.ts";
import { type CatalogTable, findColumn } from "./catalog.ts";
import { type Fields, load, loadNames, type Part } from "./fields.ts";
import { joinTables } from "./join.ts";
import { PERIOD_FIELDS } from "./periods.ts";
import { fieldsOfLayout } from "./slots.ts";
import { kindOfTitle, type TableKind } from "./table-kinds.ts";

/** A table, and what its title and columns say of it. */
interface Survey {
  table: CatalogTable;
  kind?: TableKind;
  columns: string[];
  visit: Layout["visit"];
  /** Present if it has a column of codes. */
  layout?: Layout;
}

const PATIENT_FIELDS = ["patient_id", "sex", "birth_date", "death_date", "age", "age_unit", "stratum"] as const;

/** A table's own part of the user's map. A role that the map gives to a column of another table is not this one's. */
function mapFor(columns: string[], map: ColumnMap): ColumnMap {
  const isElsewhere = (role: string, names: string[]): boolean =>
    role !== "code" && !role.endsWith("_id") && !names.some((name) => findColumn(columns, name));
  return Object.fromEntries(
    Object.entries(map).map(([role, names]) => [role, isElsewhere(role, [names].flat()) ? [] : names]),
  );
}

function surveyOf(table: CatalogTable, columns: string[], options: LayoutOptions & { map: ColumnMap }): Survey {
  const lacksMappedCodes = [options.map.code ?? []].flat().some((wanted) => !findColumn(columns, wanted));
  const layout = lacksMappedCodes ? undefined : findLayout(columns, options);
  const visit = layout?.visit ?? findVisitColumns(columns, options);
  return { table, kind: kindOfTitle(table.title), columns, visit, layout };
}

async function survey(table: CatalogTable, { map, stratum }: SourceContext): Promise<Survey> {
  const columns = await table.columns();
  return surveyOf(table, columns, { map: mapFor(columns, map), stratum });
}

async function sampleOfTable({ table, columns }: Survey, { session }: SourceContext): Promise<Sample> {
  return sampleOf(await table.open(columns, SAMPLE_ROWS), session);
}

/** The survey of a table that will be read, with what its first rows add. */
async function lookInto(
  each: Survey,
  context: SourceContext,
  { isJoined = true, holdsCodes = true } = {},
): Promise<Survey> {
  const { table, columns } = each;
  const options = { map: mapFor(columns, context.map), stratum: context.stratum };
  if (!needsSample(columns, options)) return each;
  const codeSystem = holdsCodes ? context.codeSystem : "none";
  const map = planColumns(table.name, await sampleOfTable(each, context), {
    ...options,
    ...context.task,
    codeSystem,
    isJoined,
  });
  if (Array.isArray(map.date) && map.date.length > 1) {
    throw new SequelaError(`${table.name} has a date for each code. Save it as a file of its own, and give that.`);
  }
  return surveyOf(table, columns, { ...options, map });
}

const shapeOf = ({ columns }: Survey): string => columns.map(normalName).sort().join();
const namesOf = (surveys: Survey[]): string => firstFew(surveys.map(({ table }) => table.name));

/** A list of codes with their names, which says nothing of any patient. A bare `id` there is the code's own. */
function isDictionary({ layout, visit }: Survey): boolean {
  const ids = [visit.patient_id, visit.visit_id, visit.date].filter((id) => id && normalName(id) !== "id");
  return layout?.diagnoses[0].name !== undefined && ids.length === 0;
}

/** Those that the user named, less the tables that describe them; else those that their titles or columns single out. */
function chooseDiagnoses(surveys: Survey[]): Survey[] {
  const coded = surveys.filter((each) => each.layout && !(surveys.length > 1 && isDictionary(each)));
  const titled = coded.filter(({ kind }) => kind === "diagnoses");
  const plain = coded.filter(({ kind }) => kind !== "visits" && kind !== "patients");
  const likely = titled.length > 0 ? titled : plain.length > 0 ? plain : coded;
  const depth = Math.min(...likely.map(({ table }) => table.depth));
  const nearest = likely.filter(({ table }) => table.depth === depth);
  const shapes = new Set(nearest.map(shapeOf));
  const isAlike = (each: Survey): boolean => each.table.depth === depth && shapes.has(shapeOf(each));
  const chosen = coded.filter((each) => isAlike(each) || (each.table.depth === 0 && plain.includes(each)));
  if (depth > 0 && chosen.length > 1 && (shapes.size > 1 || chosen[0].table.inDatabase)) {
    throw new SequelaError(
      (option) =>
        `More than one table could hold the diagnoses: ${namesOf(chosen)}. Name those to read, and any tables of ` +
        `their visits and patients, with ${option("table")}. To read these together: ${option({ table: chosen.slice(0, 20).map(({ table }) => table.title) })}`,
    );
  }
  return chosen;
}

/** The column that the diagnoses' ids refer to: the one of the same name, else a bare `id`, else the usual one. */
function keyOf(
  { columns, visit, kind }: Survey,
  role: "patient_id" | "visit_id",
  referrer?: string,
): string | undefined {
  const isItsOwn = kind === (role === "patient_id" ? "patients" : "visits");
  const id = findColumn(columns, "id");
  const usual = visit[role] === id && kind !== undefined ? undefined : visit[role];
  const isReference = referrer !== undefined && normalName(referrer).endsWith("id");
  const sameName = referrer && normalName(referrer) !== "id" ? findColumn(columns, referrer) : undefined;
  return sameName ?? (isItsOwn && isReference ? (id ?? usual) : (usual ?? (isItsOwn ? id : undefined)));
}

/** Whether no key comes twice in a table's first rows, as in a table of visits and not in one of their measurements. */
function hasRowForEach({ columns, rows }: Sample, keys: (string | undefined)[]): boolean {
  const places = keys.flatMap((key) => (key ? columns.indexOf(key) : []));
  return new Set(rows.map((row) => places.map((place) => row[place]).join())).size === rows.length;
}

/** Tables that the title or the user points to; else, outside a database, an untitled one that alone would fit. */
async function chooseSides(
  candidates: Survey[],
  kind: TableKind,
  fits: (survey: Survey) => boolean,
  context: SourceContext,
): Promise<Survey[]> {
  const mapped = Object.entries(context.map).flatMap(([role, names]) => (role.endsWith("_id") ? [] : names));
  const isMapped = ({ columns }: Survey): boolean => mapped.some((name) => findColumn(columns, name));
  const fitting = candidates.filter(
    (each) => each.kind === kind || ((!each.kind || isMapped(each)) && !each.layout && fits(each)),
  );
  const pointed = fitting.filter(
    (each) => each.table.depth === 0 || ((each.kind === kind || isMapped(each)) && fits(each)),
  );
  if (pointed.length > 0) return pointed;
  let untitled = fitting.filter((each) => fits(each) && !each.table.inDatabase);
  if (new Set(untitled.map(shapeOf)).size > 1) {
    const samples = await Promise.all(untitled.map((each) => sampleOfTable(each, context)));
    untitled = untitled.filter(
      ({ visit }, i) => visit.date && hasRowForEach(samples[i], [visit.patient_id, visit.visit_id]),
    );
  }
  return new Set(untitled.map(shapeOf)).size === 1 ? untitled : [];
}

async function sidesOf(
  all: Survey[],
  { visit: own }: Survey,
  context: SourceContext,
): Promise<Record<"visits" | "patients" | "periods", Part[]>> {
  const lookIntoAll = (surveys: Survey[]): Promise<Survey[]> =>
    Promise.all(surveys.map((each) => lookInto(each, context, { holdsCodes: false })));
  const withPeriods = all.filter(({ visit }) => !visit.visit_id && PERIOD_FIELDS.some((field) => visit[field]));
  const others = all.filter(
    (each) => !withPeriods.includes(each) || PATIENT_FIELDS.slice(1).some((field) => each.visit[field]),
  );
  const visitFields = (each: Survey): Fields => ({
    ...each.visit,
    visit_id: keyOf(each, "visit_id", own.visit_id),
    patient_id: keyOf(each, "patient_id", own.patient_id),
  });
  // Where the diagnoses name only their stay, as in eICU, a table called "patient" has a row for each stay.
  const isOfStays = ({ kind, visit }: Survey): boolean =>
    kind === "patients" && !own.patient_id && !!own.visit_id && visit.visit_id === own.visit_id;
  const chosenVisits = await chooseSides(
    others.map((each): Survey => (isOfStays(each) ? { ...each, kind: "visits" } : each)),
    "visits",
    (each) => Boolean((own.visit_id && visitFields(each).visit_id) || (own.visit_order && each.visit.visit_order)),
    context,
  );
  const visits = own.date ? chosenVisits : await lookIntoAll(chosenVisits);
  const patientId = own.patient_id ?? visits[0]?.visit.patient_id;
  const patientFields = (each: Survey): Fields => ({
    ...Object.fromEntries(PATIENT_FIELDS.map((field) => [field, each.visit[field]])),
    patient_id: keyOf(each, "patient_id", patientId),
  });
  const patients = await chooseSides(
    others.filter((each) => !visits.some(({ table }) => table === each.table)),
    "patients",
    (each) =>
      Boolean(patientId && patientFields(each).patient_id) &&
      Object.values(patientFields(each)).filter(Boolean).length > 1,
    context,
  );
  return {
    visits: visits.map((each) => ({ table: each.table, fields: visitFields(each) })),
    patients: patients.map((each) => ({ table: each.table, fields: patientFields(each) })),
    periods: withPeriods.flatMap((each) => {
      const { observation_start, observation_end } = each.visit;
      const patient_id = keyOf(each, "patient_id", patientId);
      return patient_id ? { table: each.table, fields: { patient_id, observation_start, observation_end } } : [];
    }),
  };
}

/** A hospital's own tables: one of diagnoses, or several alike, and any of visits, patients and the names of codes. */
export async function readHospitalTables(catalog: CatalogTable[], context: SourceContext): Promise<Source | undefined> {
  // A lone table is planned as any file is.
  if (catalog.length === 1 && !catalog[0].inDatabase) return undefined;
  const surveys: Survey[] = [];
  for (const table of catalog) {
    const isAside = catalog.length > 1 && table.depth > 0 && kindOfTitle(table.title) === "other";
    if (!isAside) surveys.push(await survey(table, context));
  }
  if (!surveys.some((each) => each.layout && !isDictionary(each))) {
    // No header names its codes, so the values must show which table has them.
    for (const [i, each] of surveys.entries()) {
      if (!each.table.inDatabase || each.kind === "diagnoses" || each.table.depth === 0)
        surveys[i] = await lookInto(each, context, { isJoined: surveys.length > 1 });
    }
  }
  const named = chooseDiagnoses(surveys);
  if (named.length === 0) return undefined;
  const others = surveys.filter(
    (each) => !named.includes(each) && (each.kind || each.table.depth <= named[0].table.depth),
  );
  const chosen: Survey[] = [];
  for (const each of named) chosen.push(await lookInto(each, context, { isJoined: others.length > 0 }));
  const dictionaries = others.filter((each) => isDictionary(each) && each.kind !== "other");
  const sides = await sidesOf(
    others.filter((each) => !dictionaries.includes(each)),
    chosen[0],
    context,
  );
  const parts = chosen.map(({ table, layout }) => ({ table, fields: fieldsOfLayout(layout as Layout) }));
  const tables: DiagnosisTable[] = [];
  if (Object.values(sides).flat().length > 0) {
    tables.push(await joinTables(context, await load(context, parts), sides));
  } else {
    for (const [i, { table, fields }] of parts.entries())
      tables.push({ ...(await table.open(Object.values(fields))), layout: chosen[i].layout });
  }
  const names = await loadNames(
    context,
    dictionaries.map(({ table, layout }) => ({ table, fields: { ...layout?.diagnoses[0] } })),
  );
  return { format: chosen[0].table.container, tables, names: async () => names };
}
