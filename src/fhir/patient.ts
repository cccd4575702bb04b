import { SEX_NAMES, type SexName } from "../codes/sexes.ts";
import { type Element, listOf, localTimeOf, textOf } from "./elements.ts";
import { referencedId } from "./references.ts";

export interface PatientFacts {
  id?: string;
  sex?: SexName;
  /** As `localTimeOf` spells it. */
  birthDate?: string;
  /** Set for a patient who has died, whether or not it is known when. */
  isDeceased?: true;
  /** It may be a bare year or month, whose first day would shut out visits that did take place. */
  deathDate?: string;
  /** The record that is to be used in place of this one. */
  replacedBy?: string;
  /** The records that were merged into this one. */
  replaces?: string[];
}

export function readPatient({ id, gender, birthDate, deceasedBoolean, deceasedDateTime, link }: Element): PatientFacts {
  const linked = (...types: unknown[]): string[] =>
    listOf(link).flatMap(({ type, other }) => (types.includes(type) && referencedId(other, "Patient")) || []);
  const death = textOf(deceasedDateTime);
  const replaces = linked("replaces");
  return {
    id: textOf(id),
    sex: SEX_NAMES.find((name) => name === gender),
    birthDate: localTimeOf(birthDate),
    isDeceased: deceasedBoolean === true || death !== undefined || undefined,
    deathDate: death && death.length < 10 ? death : localTimeOf(death),
    replacedBy: linked("replaced-by")[0] ?? linked("refer")[0],
    replaces: replaces.length > 0 ? replaces : undefined,
  };
}
