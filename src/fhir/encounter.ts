import { codesOf, type Element, elementOf, listOf, localTimeOf, textOf } from "./elements.ts";
import { referencedId } from "./references.ts";

export interface EncounterFacts {
  id?: string;
  patientId?: string;
  /** The stay that this encounter is a part of, as a spell in intensive care is. */
  partOf?: string;
  /** Its start, else its end, as `localTimeOf` spells it. */
  date?: string;
  end?: string;
  /** Set where it has not taken place: it is planned, cancelled or entered in error. */
  isVoid?: true;
  /** "inpatient" or "outpatient" for HL7's classes, and else the class in the vendor's own words. */
  setting?: string;
  classCode?: string;
  className?: string;
  /** The conditions that it lists as its diagnoses. Rank 1 is the main one. */
  diagnoses: { conditionId: string; rank?: number }[];
}

const VOID_STATUSES: unknown[] = ["planned", "cancelled", "entered-in-error"];

/**
 * HL7's ActEncounterCode, then version 2's patient classes. An emergency attendance is no admission; observation and
 * short stays take a bed.
 */
const INPATIENT_CLASSES = new Set(["IMP", "ACUTE", "NONAC", "OBSENC", "SS", "I", "B"]);
const OUTPATIENT_CLASSES = new Set(["AMB", "EMER", "FLD", "HH", "PRENC", "VR", "O", "E", "P", "R"]);

function classOf(encounter: Element): Pick<EncounterFacts, "setting" | "classCode" | "className"> {
  // R4 has one Coding here, and R5 a list of concepts.
  const { system, code, display } = elementOf(listOf(listOf(encounter.class)[0]?.coding)[0] ?? encounter.class);
  const [classCode, className] = [textOf(code), textOf(display)];
  const standard = /hl7|2\.16\.840\.1\.113883\.(5\.4|12\.4)$/i.test(textOf(system) ?? "hl7") ? (classCode ?? "") : "";
  if (INPATIENT_CLASSES.has(standard)) return { setting: "inpatient", classCode, className };
  return { setting: OUTPATIENT_CLASSES.has(standard) ? "outpatient" : (className ?? classCode), classCode, className };
}

/**
 * FHIR ranks diagnoses within each use, so the uses need an order of their own. What was concluded comes first, with
 * any use that is not listed, then the complaint, the comorbidities, and what was supposed beforehand.
 */
const PLACE_OF_USE = new Map(Object.entries({ CC: 1, CM: 2, AD: 3, "pre-op": 3, working: 3 }));
const MAIN_USES = ["DD", "final", "billing", "CC"];

function diagnosesOf(encounter: Element): EncounterFacts["diagnoses"] {
  const listed = listOf(encounter.diagnosis).flatMap(({ condition, use, rank }) => {
    // R5 has lists of both.
    const references = Array.isArray(condition) ? listOf(condition).map(({ reference }) => reference) : [condition];
    const uses = [use].flat().flatMap(codesOf);
    const about = {
      place: Math.min(...uses.map((code) => PLACE_OF_USE.get(code) ?? Infinity)),
      rank: Number(textOf(rank)) || Infinity,
      mainUse: MAIN_USES.findIndex((code) => uses.includes(code)) >>> 0,
    };
    if (about.place === Infinity || uses.includes("DD")) about.place = 0;
    const ids = references.flatMap((reference) => referencedId(reference, "Condition") ?? []);
    return ids.map((conditionId) => ({ conditionId, ...about }));
  });
  listed.sort((a, b) => a.place - b.place || a.rank - b.rank || a.mainUse - b.mainUse);
  const [first, second] = listed;
  if (!first) return [];
  const standsOut = first.rank < Infinity || second?.place !== first.place || second.mainUse !== first.mainUse;
  const hasMain = first.rank === 1 || (first.mainUse < MAIN_USES.length && standsOut);
  return listed.map(({ conditionId }, i) => ({ conditionId, rank: i + (hasMain ? 1 : 2) }));
}

export function readEncounter(encounter: Element): EncounterFacts {
  const period = elementOf(encounter.period ?? encounter.actualPeriod);
  return {
    id: textOf(encounter.id),
    patientId: referencedId(encounter.subject, "Patient"),
    partOf: referencedId(encounter.partOf, "Encounter"),
    date: localTimeOf(period.start ?? period.end),
    end: (textOf(period.end) ?? "").length < 10 ? undefined : localTimeOf(period.end),
    isVoid: VOID_STATUSES.includes(encounter.status) || undefined,
    ...classOf(encounter),
    diagnoses: diagnosesOf(encounter),
  };
}
