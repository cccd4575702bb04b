import { codesOf, type Element, elementOf, listOf, localTimeOf, textOf } from "./elements.ts";
import { referencedId } from "./references.ts";

export type CodeSystem = "icd9" | "icd10" | "snomed" | "other";

export interface ConditionCode {
  code: string;
  system: CodeSystem;
  /** The system's address as it was given. */
  uri?: string;
  name?: string;
}

export interface ConditionFacts {
  id?: string;
  patientId?: string;
  encounterId?: string;
  /** The same condition in each system that it was coded in. */
  codes: ConditionCode[];
  /** The condition in words, which may be all there is. */
  text?: string;
  /** As `localTimeOf` spells it: in an encounter when it was recorded, outside one its onset, and else the other. */
  date?: string;
  /** Set where the record says that the patient does not have the condition, or only may: it is then no diagnosis. */
  denial?: "denied" | "unconfirmed";
}

const DENIALS = new Map<string, ConditionFacts["denial"]>([
  ["refuted", "denied"],
  ["entered-in-error", "denied"],
  ["unconfirmed", "unconfirmed"],
  ["provisional", "unconfirmed"],
  ["differential", "unconfirmed"],
]);

/** Classifications with codes that could pass for ICD's: K86 is hypertension in ICPC, and G30.. an infarction in Read. */
const OTHER_TERMINOLOGIES = new RegExp(
  [
    /icpc|ciap|cisp|\bread(\b|v?\d|code)|ctv-?3|icd-?o\b|icd-?11|icd\/release\/11|\bicf|pcs|procedure/,
    /meddra|orpha|omim|mondo|nanda|loinc|\batc\b/,
    /2\.16\.840\.1\.113883\.(6\.(29|139)|2\.1\.6\.2|2\.1\.3\.2\.4\.14|2\.4\.4\.31\.1)$/,
    /2\.16\.578\.1\.12\.4\.1\.1\.7170$/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "i",
);

/** Whether a system is known not to be ICD-9 or ICD-10. A hospital's own address may stand for anything. */
export function isOtherTerminology(uri = ""): boolean {
  return OTHER_TERMINOLOGIES.test(uri);
}

/** By name rather than by a list of addresses, because countries and hospitals publish ICD under their own. */
const SYSTEM_ADDRESSES: [CodeSystem, RegExp][] = [
  ["other", OTHER_TERMINOLOGIES],
  ["icd10", /(icd|cie|cim|cid)[-_]?10|2\.16\.840\.1\.113883\.6\.(90|3(\.\d+)*)$/i],
  ["icd9", /(icd|cie|cim|cid)[-_]?9|2\.16\.840\.1\.113883\.6\.(2|42|103)$/i],
  ["snomed", /snomed|2\.16\.840\.1\.113883\.6\.96$/i],
];

const MOST_REMEMBERED = 100;
const systemsByUri = new Map<string, CodeSystem>();

/** An export names the same few systems millions of times, so the answers are remembered. */
export function codeSystemOf(uri = ""): CodeSystem {
  const system = systemsByUri.get(uri) ?? SYSTEM_ADDRESSES.find(([, address]) => address.test(uri))?.[0] ?? "other";
  if (systemsByUri.size < MOST_REMEMBERED && uri.length < 200) systemsByUri.set(uri, system);
  return system;
}

export function readCondition(condition: Element): ConditionFacts {
  const concept = elementOf(condition.code);
  const codes: ConditionCode[] = [];
  for (const coding of listOf(concept.coding)) {
    const code = textOf(coding.code);
    const uri = textOf(coding.system);
    if (code) codes.push({ code, system: codeSystemOf(uri), uri, name: textOf(coding.display) });
  }
  const encounterId = referencedId(condition.encounter ?? condition.context, "Encounter");
  const onset = condition.onsetDateTime ?? elementOf(condition.onsetPeriod).start;
  const recorded = condition.recordedDate ?? condition.assertedDate;
  return {
    id: textOf(condition.id),
    patientId: referencedId(condition.subject ?? condition.patient, "Patient"),
    encounterId,
    codes,
    text: textOf(concept.text),
    date: localTimeOf(encounterId ? (recorded ?? onset) : (onset ?? recorded)),
    denial: codesOf(condition.verificationStatus)
      .map((code) => DENIALS.get(code))
      .find(Boolean),
  };
}
