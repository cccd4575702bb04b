import type { Source, SourceContext } from "../source/source.ts";
import { type CatalogTable, findColumn, findTables } from "./catalog.ts";
import { enrolmentParts } from "./enrolment.ts";
import { derived, type Field, type Fields, labelled, load, partsOf } from "./fields.ts";
import { joinTables } from "./join.ts";
import { fieldOfSlot, roleOfField } from "./slots.ts";

const BENEFICIARY = "bene_id|desynpuf_id";
const PRINCIPAL = "prncpal_dgns_cd";
const BIRTH = "bene_birth_dt|dob_dt";
const MOST_SLOTS = 25;

const CLAIMS = { columns: [BENEFICIARY, "clm_id", `icd_dgns_cd1|icd9_dgns_cd_1|${PRINCIPAL}`] };
const BENEFICIARIES = { columns: [BENEFICIARY, BIRTH] };

const PERSON = {
  patient_id: BENEFICIARY,
  birth_date: BIRTH,
  death_date: "bene_death_dt|death_dt",
  sex: labelled("bene_sex_ident_cd|sex_ident_cd|gndr_cd", { male: [1], female: [2] }),
};

/** By NCH claim type. A stay in a skilled nursing facility counts as inpatient. */
const STAYS = [20, 30, 60, 61, 62, 63, 64];
const SETTING = labelled("nch_clm_type_cd", {
  inpatient: STAYS,
  outpatient: [10, 40, 50, 71, 72, 81, 82],
});

/** The columns of one numbered diagnosis. */
interface Slot {
  code: string;
  version?: string;
  flag?: string;
}

/** The claim's diagnoses, then its external causes. The admitting diagnosis is a first guess, and is not read. */
function slotsOf(columns: string[]): Slot[] {
  return ["", "e_"].flatMap((kind) =>
    Array.from({ length: MOST_SLOTS }, (_, i) => i + 1).flatMap((n) => {
      const code = findColumn(columns, `icd_dgns_${kind}cd${n}|icd9_dgns_${kind}cd_${n}`);
      if (!code) return [];
      const version = findColumn(columns, `icd_dgns_${kind}vrsn_cd${n}`);
      return { code, version, flag: findColumn(columns, `clm_${kind}poa_ind_sw${n}`) };
    }),
  );
}

/** The principal diagnosis has no flag of its own: it has that of the numbered diagnosis that repeats it. */
function flagOfPrincipal(slots: Slot[]): Field | undefined {
  const flagged = slots.flatMap(({ code, flag }) => (flag ? { code, flag } : []));
  if (flagged.length === 0) return undefined;
  return derived([...flagged.map(({ flag }) => flag), ...flagged.map(({ code }) => code), PRINCIPAL], (...values) => {
    const cases = flagged.map((_, i) => `WHEN ${values[flagged.length + i]} THEN ${values[i]}`);
    return `CASE ${values.at(-1)} ${cases.join(" ")} END`;
  });
}

function diagnosisFields(columns: string[]): Fields {
  const slots = slotsOf(columns);
  const hasPrincipal = findColumn(columns, PRINCIPAL) !== undefined;
  const fields: Fields = hasPrincipal
    ? { code: PRINCIPAL, icd_version: "prncpal_dgns_vrsn_cd", present_on_admission: flagOfPrincipal(slots) }
    : {};
  slots.forEach(({ code, version, flag }, i) => {
    const slot = hasPrincipal ? i + 1 : i;
    const unlessPrincipal = derived([code, PRINCIPAL], (own, principal) => `nullif(${own}, ${principal})`);
    fields[fieldOfSlot("code", slot)] = hasPrincipal ? unlessPrincipal : code;
    fields[fieldOfSlot("icd_version", slot)] = version;
    fields[fieldOfSlot("present_on_admission", slot)] = flag;
  });
  return fields;
}

function claimFields(columns: string[]): Fields {
  const has = (column: string): boolean => findColumn(columns, column) !== undefined;
  const dates = ["clm_admsn_dt", "clm_from_dt", "clm_thru_dt"].filter(has);
  return {
    ...PERSON,
    visit_id: "clm_id",
    date: derived([...dates, ...["nch_clm_type_cd"].filter(has)], (...values) => {
      const type = values[dates.length];
      // On a home health claim, the date of admission is the start of care, which may be years earlier.
      const dated = dates.map((column, i) =>
        column === "clm_admsn_dt" && type && dates.length > 1
          ? `CASE WHEN ${type} IN (${STAYS.map((each) => `'${each}'`)}) THEN ${values[i]} END`
          : values[i],
      );
      return `coalesce(${[...dated, "NULL"]})`;
    }),
    discharge_date: "nch_bene_dschrg_dt",
    setting: has("nch_clm_type_cd")
      ? SETTING
      : derived([], () => (has("clm_admsn_dt") ? "'inpatient'" : "'outpatient'")),
    final_action: "final_action",
  };
}

/** Medicare claims, as research files or the synthetic public files, with their beneficiary summaries. */
export async function readCmsClaims(catalog: CatalogTable[], context: SourceContext): Promise<Source | undefined> {
  // With codes of the user's own choosing, these are wide tables like any other.
  const tables = context.map.code ? [] : await findTables(catalog, CLAIMS);
  if (tables.length === 0) return undefined;
  const parts = [];
  for (const table of tables) {
    const columns = await table.columns();
    parts.push(...(await partsOf([table], { ...claimFields(columns), ...diagnosisFields(columns) }, context)));
  }
  const claims = await load(context, parts);
  const excluded: Record<string, number> = {};
  if (claims.fields.has("final_action")) {
    const codes = [...claims.fields.keys()].filter((field) => roleOfField(field) === "code");
    const [[superseded]] = await context.session.rows(
      `SELECT ${codes.map((code) => `count(${code})`).join(" + ")} FROM ${claims.sql} WHERE final_action = 'N'`,
    );
    excluded["claim superseded by a later version"] = Number(superseded);
    claims.sql = `(FROM ${claims.sql} WHERE final_action IS DISTINCT FROM 'N')`;
  }
  const others = catalog.filter((table) => !tables.includes(table));
  const summaries = await findTables(others, BENEFICIARIES);
  const patients = await partsOf(summaries, PERSON, context);
  const periods = "observation_end" in context.map ? [] : await enrolmentParts(summaries, BENEFICIARY, context);
  return { format: "CMS claims", tables: [await joinTables(context, claims, { patients, periods })], excluded };
}
