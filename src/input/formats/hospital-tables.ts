import { SequelaError } from "../../support/errors.ts";
import { firstFew } from "../../support/wording.ts";
import { normalName } from "../columns/column-names.ts";
import { findLayout, findVisitColumns } from "../columns/layout.ts";
import type { Layout } from "../source/roles.ts";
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

async function survey(table: CatalogTable, { map, stratum }: SourceContext): Promise<Survey> {
  const columns = await table.columns();
  const options = { map, stratum };
  const lacksMappedCodes = [map.code ?? []].flat().some((wanted) => !findColumn(columns, wanted));
  const layout = lacksMappedCodes ? undefined : findLayout(columns, options);
  const visit = layout?.visit ?? findVisitColumns(columns, options);
  return { table, kind: kindOfTitle(table.title), columns, visit, layout };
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

/** Tables that the title or the user points to; else, outside a database, an untitled one that alone would fit. */
function chooseSides(candidates: Survey[], kind: TableKind, fits: (survey: Survey) => boolean): Survey[] {
  const fitting = candidates.filter((each) => each.kind === kind || (!each.kind && !each.layout && fits(each)));
  const pointed = fitting.filter((each) => each.table.depth === 0 || (each.kind === kind && fits(each)));
  if (pointed.length > 0) return pointed;
  const untitled = fitting.filter((each) => fits(each) && !each.table.inDatabase);
  return new Set(untitled.map(shapeOf)).size === 1 ? untitled : [];
}

function sidesOf(all: Survey[], { visit: own }: Survey): Record<"visits" | "patients" | "periods", Part[]> {
  const withPeriods = all.filter(({ visit }) => !visit.visit_id && PERIOD_FIELDS.some((field) => visit[field]));
  const others = all.filter(
    (each) => !withPeriods.includes(each) || PATIENT_FIELDS.slice(1).some((field) => each.visit[field]),
  );
  const visitFields = (each: Survey): Fields => ({
    ...each.visit,
    visit_id: keyOf(each, "visit_id", own.visit_id),
    patient_id: keyOf(each, "patient_id", own.patient_id),
  });
  const visits = chooseSides(others, "visits", (each) =>
    Boolean((own.visit_id && visitFields(each).visit_id) || (own.visit_order && each.visit.visit_order)),
  );
  const patientId = own.patient_id ?? visits[0]?.visit.patient_id;
  const patientFields = (each: Survey): Fields => ({
    ...Object.fromEntries(PATIENT_FIELDS.map((field) => [field, each.visit[field]])),
    patient_id: keyOf(each, "patient_id", patientId),
  });
  const patients = chooseSides(
    others.filter((each) => !visits.includes(each)),
    "patients",
    (each) =>
      Boolean(patientId && patientFields(each).patient_id) &&
      Object.values(patientFields(each)).filter(Boolean).length > 1,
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
  const surveys: Survey[] = [];
  for (const table of catalog) {
    const isAside = catalog.length > 1 && table.depth > 0 && kindOfTitle(table.title) === "other";
    if (!isAside) surveys.push(await survey(table, context));
  }
  const chosen = chooseDiagnoses(surveys);
  if (chosen.length === 0) return undefined;
  const others = surveys.filter(
    (each) => !chosen.includes(each) && (each.kind || each.table.depth <= chosen[0].table.depth),
  );
  const dictionaries = others.filter((each) => isDictionary(each) && each.kind !== "other");
  const sides = sidesOf(
    others.filter((each) => !dictionaries.includes(each)),
    chosen[0],
  );
  const parts = chosen.map(({ table, layout }) => ({ table, fields: fieldsOfLayout(layout as Layout) }));
  const tables: DiagnosisTable[] = [];
  if (Object.values(sides).flat().length > 0) {
    tables.push(await joinTables(context, await load(context, parts), sides));
  } else {
    // With no layout given, a column that the user named and that is not there gets its usual message.
    for (const { table, fields } of parts) tables.push(await table.open(Object.values(fields)));
  }
  const names = await loadNames(
    context,
    dictionaries.map(({ table, layout }) => ({ table, fields: { ...layout?.diagnoses[0] } })),
  );
  return { format: chosen[0].table.container, tables, names: async () => names };
}
