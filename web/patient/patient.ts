import { splitVersion } from "../../src/codes/icd.ts";
import { sexOf } from "../../src/codes/traits.ts";
import { OLDEST_AGE, UNKNOWN_SEX } from "../../src/cohort/cohort.ts";
import type { PatientHistory } from "../../src/prediction/types.ts";
import { numberOf } from "../shell/address.ts";
import type { Explorer } from "../shell/explorer.ts";

/** A patient as typed. */
export interface Patient {
  age: string;
  sex: "unknown" | "female" | "male";
  /** Each visit's codes, oldest first. There is always one visit, which may be empty. */
  visits: string[][];
}

export const NO_PATIENT: Patient = { age: "", sex: "unknown", visits: [[]] };

const EXAMPLE_SEARCHES = ["t2dm", "hypertension"];

export function isValidAge(age: string): boolean {
  return age.trim() === "" || (numberOf(age) ?? Number.NaN) <= OLDEST_AGE;
}

export const AGE_MISTAKE = `Give the age in years, as a number from 0 to ${OLDEST_AGE}.`;

export function historyOf({ age, sex, visits }: Patient): PatientHistory {
  return {
    visits: visits.map((codes) => ({ codes })),
    age: numberOf(age),
    sex: sex === "unknown" ? undefined : sex,
  };
}

/** An invented patient with diabetes and hypertension or, in a model without them, its commonest code. */
export function examplePatient({ model, reader }: Explorer): Patient {
  const { coding, diseases, predictor } = model;
  // No prediction crosses ICD versions, so where both are there the example keeps to the later.
  const fits = (code: string): boolean =>
    predictor.codes.includes(code) && sexOf(code, coding) === UNKNOWN_SEX && splitVersion(code).version !== 9;
  const codesFor = (text: string): string[] =>
    reader
      .suggest(text)
      .filter(({ disease }) => diseases[disease].isDisease)
      .map(({ disease }) => diseases[disease].code)
      .filter(fits)
      .slice(0, 1);
  const usual = [...new Set(EXAMPLE_SEARCHES.flatMap(codesFor))];
  const { usesAge, usesSex } = predictor;
  return {
    age: usesAge ? "67" : "",
    sex: usesSex ? "female" : "unknown",
    visits: [usual.length > 0 ? usual : predictor.codes.slice(0, 1)],
  };
}
