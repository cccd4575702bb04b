import * as fc from "fast-check";
import { expect, test } from "vitest";
import { profilesOf } from "../../src/model/profiles.ts";
import { publishProfiles } from "../../src/publish/profiles.ts";
import { cohortOf } from "../support/cohorts.ts";

const BANDS = { "0-17": [0, 18], "18-44": [18, 45], "45-64": [45, 65], "65-79": [65, 80], "80+": [80, 200] };

const anyVisit = fc.record({
  codes: fc.subarray(["A", "B", "C"], { minLength: 1 }),
  age: fc.constantFrom(undefined, 17.9, 18, 44, 65, 79.5, 80),
});
const anyKind = fc.record({
  sex: fc.constantFrom("female", "male", undefined),
  visits: fc.array(anyVisit, { minLength: 1, maxLength: 3 }),
});
const anyPatients = fc
  .array(fc.tuple(anyKind, fc.integer({ min: 1, max: 30 })), { minLength: 1, maxLength: 25, size: "max" })
  .map((kinds) => kinds.flatMap(([kind, count]) => Array(count).fill(kind)));

const having = (patients, code) =>
  patients.filter(({ visits }) => visits.some(({ codes }) => codes.includes(code))).length;

function modelOf(patients) {
  const cohort = cohortOf(patients);
  const diseases = cohort.vocabulary.codes.toReversed().map((code) => ({ code, patients: having(patients, code) }));
  return { diseases, profiles: profilesOf(cohort, diseases), provenance: { cohort: cohort.summary } };
}

test("profiles count each patient once, at the latest age known", async () => {
  await fc.assert(
    fc.property(anyPatients, (patients) => {
      const { diseases, profiles } = modelOf(patients);
      const ageOf = ({ visits }) => visits.findLast(({ age }) => age !== undefined)?.age;
      const groups = [
        ...["female", "male"].map((sex) => ["sex", sex, patients.filter((each) => each.sex === sex)]),
        ...Object.entries(BANDS).map(([band, [from, to]]) => [
          "age",
          band,
          patients.filter((each) => ageOf(each) >= from && ageOf(each) < to),
        ]),
      ];
      expect(profiles).toEqual(
        groups
          .filter(([, , members]) => members.length > 0)
          .map(([by, group, members]) => ({
            by,
            group,
            patients: members.length,
            cases: diseases.map(({ code }) => having(members, code)),
          })),
      );
    }),
    { seed: 3, numRuns: 100 },
  );
});

test("a few patients of unknown sex hide neither sex, and only few cases hide a figure", () => {
  const some = (count, sex, code) => Array(count).fill({ sex, visits: [{ codes: [code] }] });
  const model = modelOf([
    ...some(42, "female", "A"),
    ...some(4, "female", "B"),
    ...some(28, "male", "B"),
    ...some(3, undefined, "A"),
  ]);
  expect(publishProfiles(model, () => true)).toEqual([
    { by: "sex", group: "female", patients: 45, cases: [null, 40] },
    { by: "sex", group: "male", patients: 30, cases: [30, null] },
  ]);
});
