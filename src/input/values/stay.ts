import { isUnknown, parseOptionalNumber, wordReader } from "./text.ts";

// Single letters and AMB, IMP and the like are HL7's; the numbers are OMOP's.
const readSetting = wordReader([
  [
    true,
    "inpatient inpatients inpat ip i in imp acute nonac inpatientvisit inpatientstay inpatientencounter hospital " +
      "hospitalized hospitalised hospitalization hospitalisation admitted admission ward icu 9201 262 8717 " +
      "住院 住院部 住院患者 住院病人 hospitalizacion hospitalizado hospitalizada hospitalario ingreso ingresado internacion",
  ],
  [
    false,
    "outpatient outpatients outpat op o out amb ambulatory outpatientvisit clinic office officevisit daycase daycare " +
      "emergency emergencyroom emergencydepartment emer e ed er ae urgentcare wellness observation obsenc ss " +
      "home hh homehealth virtual vr telehealth snf hospice 9202 9203 " +
      "门诊 急诊 门急诊 门诊患者 体检 ambulatorio ambulatoria consulta consultaexterna externo urgencias urgencia emergencia",
  ],
]);

// 1 to 5 are those of China's front page: cured, improved, uncured, died, other.
const readOutcome = wordReader([
  [
    true,
    "cured cure recovered recovery resolved healed improved improving better relieved remission " +
      "died dead death deceased expired 1 2 4 治愈 痊愈 好转 死亡 " +
      "curado curada curacion mejorado mejorada mejoria recuperado recuperada fallecido fallecida exitus defuncion muerte",
  ],
  [
    false,
    "uncured notcured unhealed notrecovered unresolved unimproved notimproved unchanged nochange worse worsened " +
      "deteriorated untreated unclear other others transferred transfer ama 3 5 9 " +
      "未愈 未治愈 未治 无效 无变化 恶化 其他 其它 不明 转院 自动出院 nocurado nocurada sincambios sinmejoria empeorado otro otros traslado",
  ],
]);

/** Whether a setting is a stay in hospital; undefined for a spelling that is not known. */
export function parseInpatient(raw: string): boolean | undefined {
  return readSetting(raw) ?? (isUnknown(raw) ? false : undefined);
}

/** Whether a stay ended in cure, improvement or death, not uncured or unclear; undefined for an unknown spelling. */
export function parseClearOutcome(raw: string): boolean | undefined {
  return readOutcome(raw) ?? (isUnknown(raw) ? false : undefined);
}

/** A number, alone or as in "V2" or "round 2". NaN where it is not known, and undefined where the text is no order. */
export function parseVisitOrder(raw: string): number | undefined {
  return parseOptionalNumber(raw.replace(/^\s*(?:[a-z]+[ _-]?|第)(?=\d)|次$/gi, ""));
}
