import { expect } from "vitest";
import { createPredictor } from "../../src/prediction/predictor.ts";
import { seededRandom } from "../../src/support/random.ts";
import { cohortOf, type TestPatient } from "../support/cohorts.ts";
import { trainPredictor } from "../support/stages.ts";

/** Codes that have nothing to do with each other. */
export const BYSTANDERS = ["J06", "K21", "M54", "R51", "L30", "H10", "F41", "R05"];

export function patientsFrom(count: number, seed: number, make: (chance, random) => TestPatient): TestPatient[] {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => make((share: number) => random() < share, random));
}

/**
 * Two visits each. N18 comes to 40% of those with E11 and 5% of the others, I63 to 30% of the old and 3% of the young,
 * N40 to 30% of men and N95 to 30% of women. I10 is recorded again whenever it was there.
 */
export const plantedPatients = (count: number, seed = 1) =>
  patientsFrom(count, seed, (chance, random) => {
    const sex = chance(0.5) ? "female" : "male";
    const age = chance(0.5) ? 30 : 80;
    const bystander = () => BYSTANDERS[Math.floor(random() * BYSTANDERS.length)];
    const first = [bystander(), chance(0.3) && "E11", chance(0.4) && "I10"];
    const second = [
      bystander(),
      first.includes("I10") && "I10",
      chance(first.includes("E11") ? 0.4 : 0.05) && "N18",
      chance(age > 50 ? 0.3 : 0.03) && "I63",
      chance(0.3) && (sex === "male" ? "N40" : "N95"),
    ];
    return { sex, visits: [first, second].map((codes) => ({ age, codes: codes.filter(Boolean) as string[] })) };
  });

export async function fitted(patients: TestPatient[], options = {}, links = []) {
  const cohort = cohortOf(patients, "icd10");
  const parts = await trainPredictor(cohort, options);
  const model = { coding: cohort.vocabulary.coding, diseases: [], links: { links }, predictor: parts };
  return { parts, model, predict: createPredictor(model).predict };
}

/** A history as it is typed: "E11 I10 / N18". */
export const historyFrom = (text: string, traits = {}) => ({
  visits: text.split("/").map((visit) => ({ codes: visit.split(" ").filter(Boolean) })),
  ...traits,
});

export const WHOLE_LIST = { top: Number.POSITIVE_INFINITY };

export const codesOf = ({ predictions }) => predictions.map(({ code }) => code);

export const entryFor = (code: string, { predictions }) => predictions.find((each) => each.code === code);

/** Relative, since any fixed margin would let a small chance be anything. */
export function expectPlanted(chance: number, planted: number) {
  expect(Math.abs(chance / planted - 1), `${chance} for a planted ${planted}`).toBeLessThan(0.15);
}
