// Tries to get small counts back from what a report holds, by each means that worked against the masking of 0.1.0.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { FEMALE, MALE, UNKNOWN_SEX } from "../../src/codes/sexes.ts";
import { fit, loadModel, report } from "../../src/index.ts";
import { ANY_AGE, ageBand, groupOf } from "../../src/prediction/features.ts";
import { antecedentOf, consequentOf, selectRules } from "../../src/rules/rule-set.ts";
import { Z_95 } from "../../src/statistics/normal.ts";
import { scratchFolder } from "../support/files.ts";
import { embeddedModel } from "../support/report.ts";
import { AGES, CLINIC_OPTIONS, clinicPatients, clinicRecords, DISEASES } from "./clinic.ts";

const scratch = scratchFolder();
const patients = clinicPatients();
const isSmall = (count) => count >= 1 && count <= 10;

/** Exact counts, less each rule and link whose own table has a small cell. */
function maskedAsBefore(model) {
  const { counts, antecedentCounts, consequentCounts, basketCount } = model.rules;
  const isSafe = (rule) => {
    const [both, left, right] = [counts[rule], antecedentCounts[rule], consequentCounts[rule]];
    return ![both, left - both, right - both, basketCount - left - right + both].some(isSmall);
  };
  const links = model.links.links.filter(
    ({ count, exposed, unexposedCount }) => ![count, exposed - count, unexposedCount].some(isSmall),
  );
  return { ...model, rules: selectRules(model.rules, Int32Array.from(counts.keys()).filter(isSafe)), links: { links } };
}

/** By its items: the count of each set that a rule gives one for. */
function itemsetCounts({ rules }) {
  const found = new Map();
  const keyOf = (items) => String(items.map((item) => rules.codes[item]).sort());
  for (const rule of rules.counts.keys()) {
    const [left, right] = [[...antecedentOf(rules, rule)], [...consequentOf(rules, rule)]];
    found.set(keyOf(left), rules.antecedentCounts[rule]).set(keyOf([...left, ...right]), rules.counts[rule]);
  }
  return found;
}

/** Each attack gives a true count, its guess at it, and perhaps the guess that larger counts alone suggest. */
const ATTACKS = {
  "subtracting nested rules"(shared, model) {
    const [shown, exact] = [itemsetCounts(shared), itemsetCounts(model)];
    return [...shown.keys()].flatMap((key) =>
      key.split(",").flatMap((dropped, _, codes) => {
        const shorter = String(codes.filter((code) => code !== dropped));
        const truth = exact.get(shorter) - exact.get(key);
        // The middle of what the two counts leave open, given that there is a difference.
        const guess = shown.get(shorter) - shown.get(key) || 1;
        return shown.has(shorter) && isSmall(truth) ? [[truth, guess]] : [];
      }),
    );
  },

  /** It is even told how many patients of each group were at risk. */
  "inverting baselines"({ predictor: { codes, coefficients } }) {
    const groups = Map.groupBy(patients, ({ sex, visits }) => `${sex} ${visits[0].age}`);
    return DISEASES.filter((code) => codes.includes(code)).flatMap((code) => {
      const logOdds = (band, sex) =>
        coefficients.baselines[groupOf(band, sex) * codes.length + codes.indexOf(code)] / 256;
      return AGES.flatMap((age) =>
        Object.entries({ female: FEMALE, male: MALE }).flatMap(([name, sex]) => {
          const atRisk = groups.get(`${name} ${age}`).filter(({ visits }) => !visits[0].codes.includes(code));
          const truth = atRisk.filter(({ visits }) => visits[1].codes.includes(code)).length;
          const band = ageBand(age);
          const expected = logOdds(band, UNKNOWN_SEX) + logOdds(ANY_AGE, sex) - logOdds(ANY_AGE, UNKNOWN_SEX);
          const share = 1 / (1 + Math.exp(-logOdds(band, sex)));
          const guess = Math.round(share * (atRisk.length + 5 + 5 / Math.exp(expected)) - 5);
          const blind = Math.round(Math.min(8, atRisk.length / (1 + Math.exp(-expected))));
          return isSmall(truth) ? [[truth, guess, blind]] : [];
        }),
      );
    });
  },

  /** Finds the cases that best explain a link's crude ratio and interval. It is told every other count, exactly. */
  "ratios and their intervals"(shared, model) {
    return shared.links.links.map((link) => {
      const { count, exposed, unexposedCount, unexposed } = model.links.links.find(
        ({ from, to }) => from === link.from && to === link.to,
      );
      const variance = (Math.log(link.riskRatioHigh / link.riskRatioLow) / (2 * Z_95)) ** 2;
      const misfit = (cases) =>
        Math.log(cases / exposed / (unexposedCount / unexposed) / link.crudeRiskRatio) ** 2 +
        (1 / cases - 1 / exposed + 1 / unexposedCount - 1 / unexposed - variance) ** 2;
      const middle = 5 * Math.round(count / 5);
      const [guess] = [-2, -1, 0, 1, 2].map((step) => middle + step).sort((a, b) => misfit(a) - misfit(b));
      return [count, guess];
    });
  },
};

const sharesOf = {};
beforeAll(async () => {
  const stored = gunzipSync(readFileSync(new URL("../fixtures/clinic-1.sequela.gz", import.meta.url)));
  const released = await loadModel(scratch.write("clinic-1.sequela", stored));
  const fresh = await fit(clinicRecords(), CLINIC_OPTIONS);
  Object.assign(sharesOf, {
    before: [maskedAsBefore(released), released],
    "format 1": [embeddedModel((await report(released)).html), released],
    "a new model": [embeddedModel((await report(fresh)).html), fresh],
  });
});

describe.each(Object.keys(ATTACKS))("%s", (attack) => {
  function outcome(target) {
    const guesses = ATTACKS[attack](...sharesOf[target]);
    expect(guesses.length).toBeGreaterThanOrEqual(10);
    const hitsOf = (place) => guesses.filter((each) => each[0] === each[place]).length;
    return { tries: guesses.length, right: hitsOf(1), blind: hitsOf(2) };
  }

  test("gives exact counts from the earlier masking", () => {
    const { tries, right } = outcome("before");
    expect(right / tries).toBeGreaterThan(0.9);
  });

  test.each(["format 1", "a new model"])("does no better than guessing from the report of %s", (target) => {
    const { tries, right, blind } = outcome(target);
    expect(right).toBeLessThanOrEqual(Math.max(blind, tries / 5) + 2 * Math.sqrt(tries * 0.2 * 0.8));
  });
});
