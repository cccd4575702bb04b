import { expect, it } from "vitest";
import { fit, links, loadCohort, mine, syntheticRecords } from "../../src/index.ts";

const records = syntheticRecords({ patients: 300 });
const quick = { weights: "none", maxLength: 2 };

it("a cohort that was read already refuses to be read otherwise, but not the options that it was read with", async () => {
  const reading = { minVisits: 2, map: { outcome: [] } };
  const cohort = await loadCohort(records, { ...reading, sex: "female" });
  await expect(mine(cohort, { ...quick, group: "code" })).rejects.toThrow(/group .*loadCohort/);
  await expect(mine(cohort, { ...quick, minVisits: 3 })).rejects.toThrow(/minVisits .*loadCohort/);
  await expect(mine(cohort, { ...quick, cohort: "strict" })).rejects.toThrow(/cohort .*loadCohort/);
  expect((await mine(cohort, { ...quick, ...structuredClone(reading) })).cohort).toEqual(cohort.summary);
});

it("the column that a cohort was read with does not stand in for another", async () => {
  const cohort = await loadCohort(records, { stratum: "setting" });
  await expect(mine(cohort, { ...quick, by: "outcome" })).rejects.toThrow('stratum: "outcome"');
  expect((await mine(cohort, { ...quick, by: "Setting" })).strata).toHaveLength(3);
});

it("links refuse a cohort whose histories a filter has cut, in which an old disease would pass for new", async () => {
  const recent = await loadCohort(records, { since: "2020" });
  for (const job of [links, fit]) await expect(job(recent)).rejects.toThrow("whole histories");
  const women = await links(await loadCohort(records, { sex: "female" }), { all: true, minCount: 3, dataEnd: "2024" });
  const figures = (found) =>
    Object.fromEntries(found.map(({ qValue, established, ...link }) => [link.from + link.to + link.onset, link]));
  expect(figures(women.links)).toEqual(
    figures((await links(records, { sex: "female", all: true, minCount: 3, dataEnd: "2024" })).links),
  );
});
