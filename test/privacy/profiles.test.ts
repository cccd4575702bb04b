import * as fc from "fast-check";
import { expect, test } from "vitest";
import { profilesOf } from "../../src/model/profiles.ts";
import { publishProfiles } from "../../src/publish/profiles.ts";
import { cohortOf } from "../support/cohorts.ts";

const isSmall = (count) => count >= 1 && count <= 10;
const sum = (values) => values.reduce((total, value) => total + value, 0);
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

test("no published group, nor what a total leaves over, has few patients with or without a disease", async () => {
  let [shownCells, hiddenCells] = [0, 0];
  await fc.assert(
    fc.property(anyPatients, (patients) => {
      fc.pre(patients.length > 10);
      const model = modelOf(patients);
      const common = [...model.diseases.keys()].filter((index) => model.diseases[index].patients > 10);
      const published = publishProfiles(model, common);
      for (const division of ["sex", "age"]) {
        const groups = published.filter(({ by }) => by === division);
        const sizes = groups.map((group) => group.patients);
        const revealed = [...sizes, patients.length - sum(sizes)];
        for (const [place, index] of common.entries()) {
          const shown = groups.filter(({ cases }) => cases[place] !== null);
          const cells = shown.map((group) => [group.cases[place], group.patients - group.cases[place]]);
          const totals = [model.diseases[index].patients, patients.length - model.diseases[index].patients];
          if (shown.length > 0)
            revealed.push(...totals.map((total, cell) => total - sum(cells.map((each) => each[cell]))));
          revealed.push(...cells.flat());
          shownCells += shown.length;
          hiddenCells += groups.length - shown.length;
        }
        expect(revealed.filter(isSmall)).toEqual([]);
      }
    }),
    { seed: 4, numRuns: 200 },
  );
  expect(Math.min(shownCells, hiddenCells)).toBeGreaterThan(100);
});
