import type { Setting } from "../../codes/settings.ts";
import { isUnknown, parseOptionalNumber, wordReader } from "./text.ts";

// Single letters and AMB, IMP and the like are HL7's; the numbers are OMOP's.
const readSetting = wordReader<Setting>([
  [
    "inpatient",
    "inpatient inpatients inpat ip i in imp acute nonac inpatientvisit inpatientstay inpatientencounter hospital " +
      "hospitalized hospitalised hospitalization hospitalisation admitted admission ward icu 9201 262 8717 " +
      "住院 住院部 住院患者 住院病人 hospitalizacion hospitalizado hospitalizada hospitalario ingreso ingresado internacion",
  ],
  [
    "emergency",
    "emergency emergencyroom emergencydepartment emer e ed er ae urgentcare 9203 急诊 urgencias urgencia emergencia",
  ],
  [
    "outpatient",
    "outpatient outpatients outpat op o out amb ambulatory outpatientvisit clinic office officevisit daycase daycare " +
      "wellness observation obsenc ss " +
      "home hh homehealth virtual vr telehealth snf hospice 9202 " +
      "门诊 门急诊 门诊患者 体检 ambulatorio ambulatoria consulta consultaexterna externo",
  ],
]);

// 1 to 5 are those of China's front page: cured, improved, uncured, died, other.
const readOutcome = wordReader<"better" | "died" | "unclear">([
  ["died", "died dead death deceased expired 死亡 fallecido fallecida exitus defuncion muerte"],
  [
    "better",
    "cured cure recovered recovery resolved healed improved improving better relieved remission " +
      "1 2 4 治愈 痊愈 好转 " +
      "curado curada curacion mejorado mejorada mejoria recuperado recuperada",
  ],
  [
    "unclear",
    "uncured notcured unhealed notrecovered unresolved unimproved notimproved unchanged nochange worse worsened " +
      "deteriorated untreated unclear other others transferred transfer ama 3 5 9 " +
      "未愈 未治愈 未治 无效 无变化 恶化 其他 其它 不明 转院 自动出院 nocurado nocurada sincambios sinmejoria empeorado otro otros traslado",
  ],
]);

/** Whether a setting is a stay in hospital; undefined for a spelling that is not known. */
export function parseInpatient(raw: string): boolean | undefined {
  const setting = readSetting(raw);
  return setting || isUnknown(raw) ? setting === "inpatient" : undefined;
}

export function parseSetting(raw: string): Setting | undefined {
  return readSetting(raw);
}

/** Only in words: what a number means differs from one hospital to the next. */
export function saysDied(outcome: string): boolean {
  return readOutcome(outcome) === "died";
}

/** Whether a stay ended in cure, improvement or death, not uncured or unclear; undefined for an unknown spelling. */
export function parseClearOutcome(raw: string): boolean | undefined {
  const outcome = readOutcome(raw);
  return outcome || isUnknown(raw) ? outcome === "better" || outcome === "died" : undefined;
}

/** A number, alone or as in "V2" or "round 2". NaN where it is not known, and undefined where the text is no order. */
export function parseVisitOrder(raw: string): number | undefined {
  return parseOptionalNumber(raw.replace(/^\s*(?:[a-z]+[ _-]?|第)(?=\d)|次$/gi, ""));
}
