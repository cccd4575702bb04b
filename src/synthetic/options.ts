import { optionGroup, type Parsed } from "../options/declare.ts";
import { wholeNumber } from "../options/values.ts";
import { SequelaError } from "../support/errors.ts";

export const HOSPITAL_OPTIONS = optionGroup(
  {},
  {
    patients: { ...wholeNumber(), default: 20_000, help: "the hospital's size" },
    rows: { ...wholeNumber(), help: "its size in diagnoses instead; patients are added whole" },
    seed: { ...wholeNumber(0), default: 1, help: "another seed gives another hospital" },
  },
  ({ patients, rows }) => {
    if (patients !== undefined && rows !== undefined) {
      throw new SequelaError("Give the hospital's size in patients or in rows, not both.");
    }
  },
);

export type HospitalOptions = Parsed<typeof HOSPITAL_OPTIONS>;
