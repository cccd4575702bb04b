import { expect, test } from "vitest";
import { followCohort } from "../../src/cohort/study.ts";
import { loadCohort, syntheticRecords } from "../../src/index.ts";
import { findLinks } from "../../src/links/find-links.ts";

const records = syntheticRecords({ patients: 12_000 });
const options = { minCount: 11, ageBands: [], by: "sex", trajectories: true };
const linksOf = async (rows, more) => findLinks(followCohort(await loadCohort(rows), {}), { ...options, ...more });
const [whole, parted] = [await linksOf(records, {}), await linksOf(records, { visitsAPart: 20_000 })];
const offBy = (a, b) => Math.abs(a / b - 1);

test("a cohort that is followed in parts has the same counts, and nearly the same estimates", () => {
  expect([parted.tested, parted.followed[0].familySize, parted.followed[0].patients]).toEqual([
    whole.tested,
    whole.followed[0].familySize,
    whole.followed[0].patients,
  ]);
  const large = whole.links.filter(({ count, unexposedCount }) => count > 100 && unexposedCount > 100);
  expect(large.length).toBeGreaterThan(8);
  const gaps = [];
  for (const link of large) {
    const own = parted.links.find(
      ({ from, to, onset }) => from === link.from && to === link.to && onset === link.onset,
    );
    // A link near the limit may be established in one and not in the other.
    if (!own) continue;
    for (const key of ["count", "exposed", "unexposedCount", "reverseCount", "crudeRiskRatio", "personYears"])
      expect(own[key]).toBe(link[key]);
    expect(own.subgroups[0].count + own.subgroups[1].count).toBeLessThanOrEqual(link.count);
    expect(offBy(own.risk, link.risk)).toBeLessThan(0.02);
    gaps.push(offBy(own.riskRatio, link.riskRatio));
  }
  expect(large.length - gaps.length).toBeLessThan(3);
  expect(gaps.reduce((sum, gap) => sum + gap) / gaps.length).toBeLessThan(0.1);
  expect(parted.trajectories[0]).toMatchObject({
    codes: whole.trajectories[0].codes,
    count: whole.trajectories[0].count,
  });
});

test("the parts do not depend on the patients' ids", async () => {
  const renamed = records.map((record) => ({ ...record, patient_id: [...record.patient_id].reverse().join("") }));
  const ratios = ({ links }) => links.map(({ riskRatio }) => riskRatio.toPrecision(9));
  expect(ratios(await linksOf(renamed, { visitsAPart: 20_000 }))).toEqual(ratios(parted));
});
