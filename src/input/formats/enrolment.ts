import type { SourceContext } from "../source/source.ts";
import { type CatalogTable, findColumn } from "./catalog.ts";
import { derived, type Fields, type Part, scanOf } from "./fields.ts";

const YEAR = "bene_enrollmt_ref_yr|rfrnc_yr";
const MONTHS_COVERED = "bene_hi_cvrage_tot_mons|a_mo_cnt";
const MONTHS = Array.from({ length: 12 }, (_, month) => String(month + 1).padStart(2, "0"));

/** Each span of a year that a summary can tell of: its first and last month, and whether claims would then be seen. */
function spansOf(
  columns: string[],
): { first: string; last: string; columns: string[]; covers: (...values: string[]) => string }[] {
  const monthly = MONTHS.flatMap((month) => {
    const entitlement = findColumn(columns, `mdcr_entlmt_buyin_ind_${month}|bene_mdcr_entlmt_buyin_ind_${month}`);
    const plan = findColumn(columns, `hmo_ind_${month}|bene_hmo_ind_${month}`);
    // A managed-care plan sends Medicare no claims; 4 is a fee-for-service demonstration.
    const covers = (entitled: string, managed = "NULL"): string =>
      `${entitled} <> '0' AND coalesce(${managed}, '0') IN ('0', '4')`;
    return entitlement
      ? { first: month, last: month, columns: plan ? [entitlement, plan] : [entitlement], covers }
      : [];
  });
  if (monthly.length > 0 || !findColumn(columns, MONTHS_COVERED)) return monthly;
  return [
    { first: "01", last: "12", columns: [MONTHS_COVERED], covers: (months) => `try_cast(${months} AS INTEGER) > 0` },
  ];
}

/**
 * Medicare's yearly beneficiary summaries as periods of observation. Whoever is still enrolled at the end of the latest
 * summary has no end, since the claims may run on beyond it.
 */
export async function enrolmentParts(summaries: CatalogTable[], id: string, context: SourceContext): Promise<Part[]> {
  const latestYear = await latestYearOf(summaries, context);
  const parts: Part[] = [];
  for (const table of summaries) {
    const available = await table.columns();
    const yearColumn = findColumn(available, YEAR);
    const titled = yearInTitle(table);
    for (const { first, last, columns, covers } of yearColumn || titled ? spansOf(available) : []) {
      const ofYear = (sql: (year: string) => string): Fields[string] =>
        yearColumn ? derived([yearColumn], sql) : derived([], () => sql(`'${titled}'`));
      const end = (year: string): string => `last_day((${year} || '-${last}-01')::DATE)`;
      parts.push({
        table,
        fields: {
          patient_id: derived(
            [id, ...columns],
            (patient, ...values) => `CASE WHEN ${covers(...values)} THEN ${patient} END`,
          ),
          observation_start: ofYear((year) => `${year} || '-${first}-01'`),
          observation_end: ofYear((year) => `nullif(${end(year)}, DATE '${latestYear}-12-31')`),
        },
      });
    }
  }
  return parts;
}

function yearInTitle({ title }: CatalogTable): string | undefined {
  return /(?<!\d)(?:19|20)\d\d(?!\d)/.exec(title)?.[0];
}

async function latestYearOf(summaries: CatalogTable[], { session }: SourceContext): Promise<number> {
  let latest = 1970;
  for (const table of summaries) {
    const stated = findColumn(await table.columns(), YEAR) && (await scanOf([{ table, fields: { year: YEAR } }]));
    const year = stated ? (await session.rows(`SELECT max(year) FROM ${stated.sql}`))[0][0] : yearInTitle(table);
    latest = Math.max(latest, Number(year) || 0);
  }
  return latest;
}
