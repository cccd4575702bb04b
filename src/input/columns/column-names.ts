import { ROLES, type Role } from "../source/roles.ts";
import { wordOf } from "../values/text.ts";

/** The usual names of each role's column, as `normalName` spells them. Where a table has several, the earliest wins. */
const USUAL_NAMES: Record<Role, string> = {
  patient_id:
    "patientid subjectid personid patientnbr patientno patientnum patientnumber patientkey patientidentifier patid ptid " +
    "pid patient person subject memberid enrolid hesid beneid desynpufid dupersid eid mrn medicalrecordnumber nhsnumber " +
    "nhsno hospitalnumber hospitalno chartnumber chartno unitnumber unitno medicalrecordno mrno uhid " +
    "patientcode idpatient pseudohesid encryptedhesid tokenpersonid feid uniquepid nrdvisitlink visitlink cipencriptado " +
    "患者id 患者编号 病人id 病人编号 患者号 病案号 病历号 患者 病人 住院号 " +
    "idpaciente pacienteid paciente codigopaciente numeropaciente nhc historiaclinica numerohistoria nohistoria",
  visit_id:
    "visitid encounterid hadmid admissionid visitoccurrenceid stayid episodeid spellid epikey claimid clmid caseid encid " +
    "encounternumber encounterno encounternbr encounterkey visitkey admissionno patencsnid csn encounter episode " +
    "patientunitstayid keynis keynrd naih transactionid basketid tid visit admission 就诊id 就诊号 就诊编号 就诊流水号 住院流水号 住院id 住院号 门诊号 " +
    "idvisita visitaid idepisodio episodio idingreso idconsulta visita",
  date:
    "date visitdate admissiondate admitdate admdate admidate admittime admissiontime admissiondatetime admitdatetime " +
    "dateofadmission admitted encounterdate dateofvisit visitstartdate visittime visitdatetime servicedate svcdate contactdate " +
    "dateofservice clmadmsndt clmfromdt diagnosisdate dateofdiagnosis dxdate diagdate conditionstartdate eventdate " +
    "intime dtinter startdate start recordeddate onsetdate datetime timestamp dischargedate dischtime dateofdischarge " +
    "日期 就诊日期 入院日期 入院时间 就诊时间 诊断日期 诊断时间 出院日期 出院时间 " +
    "fecha fechaingreso fechavisita fechaconsulta fechaatencion fechaadmision fechadiagnostico fechaalta fechaegreso",
  discharge_date:
    "dischargedate dischtime dateofdischarge dischargetime dischargedatetime dischdate disdate discharged visitenddate outtime dtsaida " +
    "出院日期 出院时间 fechaalta fechaegreso",
  visit_order:
    "visitorder visitnumber visitno visitnum visitseq visitsequence visitindex encounterorder admissionorder round " +
    "wave nrddaystoevent daystoevent 住院次数 就诊次数 就诊序号 就诊顺序 ordenvisita numerovisita",
  age: "age ageyears ageinyears ageyrs patientage ageatadmission admissionage ageatvisit agegroup ageband agerange startage admiage idade agemonths ageinmonths ageweeks agedays ageindays 年龄 edad grupoedad",
  age_unit: "ageunit ageunits 年龄单位 unidadedad tipoedad codedad codidade",
  birth_date:
    "birthdate dateofbirth dob birthday birthdatetime benebirthdt born birthyear yearofbirth yob nasc dtnasc 3400 f3400 " +
    "出生日期 出生年月 生日 fechanacimiento",
  death_date:
    "deathdate dateofdeath dod deathtime deathdatetime benedeathdt deceaseddate 4000000 f4000000 " +
    "死亡日期 死亡时间 fechadefuncion fechamuerte fechafallecimiento",
  observation_start:
    "observationstart observationstartdate observationperiodstartdate enrolmentstart enrollmentstart enrolmentstartdate " +
    "enrollmentstartdate coveragestart coveragestartdate followupstart",
  observation_end:
    "observationend observationenddate observationperiodenddate enrolmentend enrollmentend enrolmentenddate " +
    "enrollmentenddate coverageend coverageenddate followupend endfollowup censordate",
  sex: "sex gender patientsex patientgender sexcode gendercode benesexidentcd genderconceptid female 3100 f3100 p31 性别 sexo genero",
  setting:
    "setting caresetting patientclass encounterclass visittype encountertype patienttype visitclass " +
    "就诊类型 就诊类别 患者类型 病人类型 ambito tipoatencion tipovisita tipopaciente",
  outcome:
    "outcome treatmentoutcome dischargeoutcome treatmentresult dischargecondition dischargestatus " +
    "died morte tipoalta 转归 出院情况 治疗结果 治疗效果 出院转归 疗效 resultado desenlace condicionegreso estadoalta",
  code:
    "icdcode icd10code icd10cmcode icd9code icd9cmcode diagnosiscode diagnosiscodes diagcode dxcode dxcd diagcd " +
    "diseasecode conditioncode code codes icd icdcodes icd10 icd10cm icd9 icd9cm icd10codes icd9codes icddgnscd " +
    "icd9dgnscd dgnscd i10dx icd10dx icd9dx icddx diagicd10 diagicd9 currenticd10list snomedcode snomed conditionsourcevalue " +
    "诊断编码 疾病编码 诊断代码 疾病代码 icd编码 icd10编码 出院诊断编码 编码 " +
    "codigodiagnostico codigocie10 codigocie9 codigocie coddiagnostico cie10 cie9 cie codigo " +
    "dx diag diagnosis diagnoses disease diseases condition conditions item items 诊断 出院诊断 疾病 " +
    "diagnostico diagnosticos enfermedad",
  // A bare "name" is left out: it is more often the patient's.
  name:
    "codename diagnosisname diseasename conditionname dxname diagname diagnosisdescription codedescription " +
    "dxdescription icddescription icdtitle longtitle description 诊断名称 疾病名称 出院诊断名称 " +
    "nombrediagnostico descripciondiagnostico descripcion diagnosis disease condition 诊断 出院诊断 diagnostico",
  rank:
    "rank seqnum dxrank diagnosisrank dxseq diagseq diagnosissequence diagnosisorder dxorder dxposition " +
    "diagnosisposition diagnosisnumber sequence seq seqno position 诊断序号 诊断顺序 诊断次序 ordendiagnostico orden posicion",
  icd_version:
    "icdversion icdver codeversion dxversion dxver icddgnsvrsncd icdtype icdrevision icd版本 编码版本 versioncie",
  code_type: "codetype recordtype codecategory",
  importance: "importance 重要性 重要程度 importancia",
  present_on_admission:
    "presentonadmission poa poaflag poaind poaindicator dxpoa clmpoaindsw 入院病情 presentealingreso",
};

const LONGEST_NAME = 100;

/** In a wide table, the names of the column that comes before the numbered ones, and of those that follow it. */
const MAIN_CODE =
  /^(?:(?:principal|princ|primary|prim|main)(?:diagnosis|dx|diag|icd|icd9|icd10)?(?:code)?|pdx|(?:dx|diag)princ(?:ipal)?|diagnosticoprincipal|(?:出院)?主要?诊断(?:编码|代码|疾病编码)?)$/;
const FURTHER_CODE =
  /^(?:(?:secondary|other|additional)(?:diagnosis|diagnoses|dx|diag|icd|icd9|icd10)(?:codes?)?|sdx|odx|diagnosticos?secundarios?|(?:出院)?(?:其他|其它|次要)诊断(?:编码|代码|疾病编码)?)$/;

const NOTE = /(?<=\S)\s*[([（]([^\d([（]*)[)\]）]\s*$/;
/** Notes that say what a date or a diagnosis is of are no mere remark on its spelling. */
const SPELLING_NOTE = /yy|dd|aa|iso|utc|icd|cie|code|text|list/i;

/**
 * A header without case, accents, spacing or Spanish's "de": `Fecha de ingreso` is `fechaingreso`. A note in brackets
 * joins the name where it says which date or diagnosis this is, so `Date (birth)` is `birthdate`, and else is dropped.
 */
export function normalName(column: string): string {
  const plainly = (text: string): string => wordOf(text.replace(/[\s_]del?[\s_]/gi, ""));
  const noted = NOTE.exec(column);
  if (!noted) return plainly(column);
  const [name, note] = [column.slice(0, noted.index), noted[1]].map(plainly);
  const known = [note + name, name + note].find(
    (joined) => isMainCodeName(joined) || isFurtherCodeName(joined) || ROLES.some((role) => PLACES[role].has(joined)),
  );
  const isGeneral = /^(?:date|fecha|diagnosis|dx|diagnostico)$/.test(name) && !SPELLING_NOTE.test(note);
  return known ?? (isGeneral ? name + note : name);
}

const PLACES = Object.fromEntries(
  ROLES.map((role) => [role, new Map(USUAL_NAMES[role].split(" ").map((name, place) => [name, place]))]),
) as Record<Role, Map<string, number>>;

/** How far down the role's usual names a normal name stands, or undefined if it is not one of them. */
export function placeAmongNames(role: Role, name: string): number | undefined {
  return PLACES[role].get(name);
}

export function isMainCodeName(name: string): boolean {
  return MAIN_CODE.test(name);
}

export function isFurtherCodeName(name: string): boolean {
  return FURTHER_CODE.test(name);
}

export interface NumberedName {
  stem: string;
  number: number;
}

/** The ways to read a header as a stem and a number: `icd10_1` is tried as `icd10` and 1 before `icd` and 101. */
export function numberedReadings(column: string): NumberedName[] {
  if (column.length > LONGEST_NAME || placeAmongNames("code", normalName(column)) !== undefined) return [];
  return [...column.normalize("NFKC").matchAll(/\d+/g)].reverse().map((digits) => ({
    stem: normalName(digits.input.slice(0, digits.index) + digits.input.slice(digits.index + digits[0].length)),
    number: Number(digits[0]),
  }));
}

/** Whether a header is one of the usual names of any role, numbered or not. */
export function isUsualName(column: string): boolean {
  const names = [normalName(column), ...numberedReadings(column).map(({ stem }) => stem)];
  return names.some((name) => isMainCodeName(name) || ROLES.some((role) => PLACES[role].has(name)));
}

/** Where the numbered columns at the end of a wide table start. */
export function startOfNumberedEnd(columns: string[]): number {
  return columns.findLastIndex((column) => numberedReadings(column).length === 0) + 1;
}
