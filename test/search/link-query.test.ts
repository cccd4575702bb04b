import { expect, test } from "vitest";
import { createLinkFinder } from "../../src/publish/search/link-query.ts";

const diseases = ["E11", "I10", "N18", "Z99"].map((code) => ({
  code,
  name: "",
  patients: 99,
  isDisease: code !== "Z99",
}));
const links = [
  ["E11", "N18", 50, 4, 300],
  ["I10", "N18", 90, 2, undefined],
  ["N18", "I10", 20, 3, 100],
  ["N18", "Z99", 30, 9, 200],
].map(([from, to, count, riskRatio, medianDays]) => ({
  from,
  to,
  count,
  riskRatio,
  riskRatioLow: riskRatio - 0.5,
  medianDays,
}));
const findLinks = createLinkFinder({ coding: { system: "icd10", group: "category" }, diseases, links: { links } });

test.each([
  [{}, [3, 0, 2, 1]],
  [{ from: "n18.3" }, [3, 2]],
  [{ to: "N18", sort: "count" }, [1, 0]],
  [{ search: "I10, N18" }, [2, 1]],
  [{ search: "J45" }, []],
  [{ minCount: 30, minRiskRatio: 4, diseasesOnly: true }, [0]],
  [{ sort: "median_days", ascending: true }, [2, 3, 0, 1]],
])("%j finds the links %j", (query, expected) => {
  expect(findLinks(query).map((link) => links.indexOf(link))).toEqual(expected);
});
