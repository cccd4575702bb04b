/** What a table's title says that it holds. `other` is something coded that is no diagnosis, such as procedures. */
export type TableKind = "diagnoses" | "visits" | "patients" | "other";

const DIAGNOSES = /\b(diag\w*|dx|conditions?|problems?|diseases?|comorbid\w*|enfermedad\w*)\b|诊断|疾病/;
const OTHER =
  /\b(procedur\w*|procedimiento\w*|procs?|surger\w*|operations?|medica[tm]\w*|meds|drugs?|prescri\w*|labs?|laborator\w*|observations?(?! period)|allerg\w*|immuni\w*|vaccin\w*|vitals?|orders?|charges?|billing|drg\w*|hcpcs\w*|cpt\w*|devices?)\b|手术|药|检验|费用/;

/** These go by the title's last word: `patient_visits` holds visits, and `patient_addresses` neither. */
const VISITS =
  /\b(visit|encounter|admission|(?:ed|icu)?stay|episode|hospitali[sz]ation|discharge|visita|ingreso|episodio|consulta)s?$|就诊|住院|门诊/;
const PATIENTS = /\b(patient|person|people|demographic|subject|member|paciente|persona)s?$|患者|病人/;
const FILLERS =
  /\b(export|extract|table|tbl|data|dim|fact|info|list|master|records?|details?|sample|final|copy|part|v)\b/g;

export function kindOfTitle(title: string): TableKind | undefined {
  const words = title
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/\P{L}+/gu, " ")
    .replace(FILLERS, "")
    .trim();
  if (DIAGNOSES.test(words)) return "diagnoses";
  if (OTHER.test(words)) return "other";
  if (VISITS.test(words)) return "visits";
  return PATIENTS.test(words) ? "patients" : undefined;
}
