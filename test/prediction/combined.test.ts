import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { PREDICT_OPTIONS } from "../../src/prediction/options.ts";
import { createPredictor } from "../../src/prediction/predictor.ts";
import { settled } from "../support/stages.ts";
import {
  BYSTANDERS,
  codesOf,
  entryFor,
  expectPlanted,
  fitted,
  historyFrom,
  plantedPatients,
  WHOLE_LIST,
} from "./support.ts";

const patients = plantedPatients(6000);
// G30 is too rare to be known. Q21 is known, but follows E11 in 7 patients only.
for (const { visits } of patients.slice(0, 10)) visits[1].codes.push("G30");
for (const { visits } of patients.slice(10, 30)) visits[0].codes.push("Q21");
const diabetics = patients.slice(30).filter(({ visits }) => visits[0].codes.includes("E11"));
for (const { visits } of diabetics.slice(0, 7)) visits[1].codes.push("Q21");

const { model, predict } = await fitted(patients, {}, [{ from: "E11", to: "N18" }]);

const entry = (code, text, traits = {}, options = {}) =>
  entryFor(code, predict(historyFrom(text, traits), { ...WHOLE_LIST, ...options }));

const anyHistory = fc.record({
  visits: fc.array(
    fc.record({ codes: fc.array(fc.constantFrom(...BYSTANDERS, "E11.9", "I10", "N18", "Q21", "G30", "what?")) }),
    { maxLength: 4 },
  ),
  age: fc.option(fc.integer({ min: 20, max: 110 }), { nil: undefined }),
  sex: fc.constantFrom("female", "male", undefined),
});
const forAnyHistory = (check) => fc.assert(fc.property(anyHistory, check), { seed: 1, numRuns: 200 });

describe("probabilities", () => {
  it("are the planted ones", () => {
    const woman = { age: 80, sex: "female" };
    const meanChance = (code) =>
      BYSTANDERS.reduce((sum, main) => sum + entry("N18", `${main} ${code}`, woman).probability, 0) / BYSTANDERS.length;
    expectPlanted(meanChance("E11"), 0.4);
    expectPlanted(meanChance("I10"), 0.05);
    expectPlanted(entry("I63", "J06", woman).probability, 0.3);
    expectPlanted(entry("I63", "J06", { ...woman, age: 30 }).probability, 0.03);
  });

  it("come with the rate for that age and sex, which is all that the frequency method gives", () => {
    const man = { age: 80, sex: "male" };
    const { baseline } = entry("N18", "J06 E11", man);
    expectPlanted(baseline, 0.3 * 0.4 + 0.7 * 0.05);
    expect(entry("N18", "J06 E11", man, { method: "frequency" })).toMatchObject({ baseline, probability: baseline });
  });

  it("are for anyone where the age or sex is missing, and say so", () => {
    expectPlanted(entry("I63", "J06").probability, (0.3 + 0.03) / 2);
    expectPlanted(entry("N40", "J06", { age: 30 }).probability, 0.15);
    expect(predict(historyFrom("J06")).notes).toEqual([
      expect.stringMatching(/No age/),
      expect.stringMatching(/No sex/),
    ]);
    expect(predict(historyFrom("J06", { age: 30, sex: "male" })).notes).toEqual([]);
  });

  it("come with a warning for an age that the data did not have", () => {
    const { notes } = predict(historyFrom("J06", { age: 7, sex: "female" }));
    expect(notes).toEqual([expect.stringContaining("few or no girls aged 5 to 14")]);
  });

  it("are labelled as holding if the patient returns", () => {
    expect(predict(historyFrom("E11")).meaning).toContain("if the patient returns");
  });

  it("do not depend on the spelling of a code, or on what was asked before", () => {
    const fresh = createPredictor(model).predict(historyFrom("E11 I10 / J06"));
    predict(historyFrom("K21 M54 N18 / R51 / E11", { age: 3, sex: "male" }), { linkedOnly: true });
    expect(predict(historyFrom("e119 I10 E11.65 / j06.9"))).toEqual(fresh);
  });
});

describe("the explanation", () => {
  it("sums to the score, whose logistic is the probability", async () => {
    await forAnyHistory((history) => {
      for (const { because, score, probability } of predict(history).predictions) {
        expect(because.reduce((sum, { contribution }) => sum + contribution, 0)).toBeCloseTo(score, 9);
        expect(1 / (1 + Math.exp(-score))).toBeCloseTo(probability, 12);
      }
    });
  });

  it("leads with the rule that caused it, with the patients counted", () => {
    const exposed = patients.filter(({ visits }) => visits[0].codes.includes("E11"));
    const count = exposed.filter(({ visits }) => visits[1].codes.includes("N18")).length;
    const [first] = entry("N18", "J06 I10 E11").because;
    expect(first).toMatchObject({ kind: "rule", code: "E11", count, total: exposed.length });
    expect(first.contribution).toBeGreaterThan(1);
  });

  it("pools the rules of under 11 cases, without a count", () => {
    const { because } = entry("Q21", "J06 E11");
    expect(because.map(({ kind }) => kind)).toEqual(["pooled", "history", "baseline"]);
    expect(because[0]).toEqual({ kind: "pooled", codes: ["J06", "E11"], contribution: expect.any(Number) });
  });

  it("can be left out without changing a figure", () => {
    const { predictions } = predict(historyFrom("E11"));
    expect(predict(historyFrom("E11"), { explain: false }).predictions).toEqual(
      predictions.map((each) => ({ ...each, because: [] })),
    );
  });
});

describe("the list", () => {
  it("is the top of the whole ranking, by probability or by excess", async () => {
    const keys = { probability: (each) => each.probability, excess: (each) => each.probability - each.baseline };
    await forAnyHistory((history) => {
      const all = predict(history, WHOLE_LIST).predictions;
      for (const [rankBy, key] of Object.entries(keys)) {
        const expected = all.map(key).filter((value) => value > 0);
        const listed = predict(history, { top: 3, rankBy }).predictions.map(key);
        expect(listed).toEqual(expected.sort((a, b) => b - a).slice(0, 3));
      }
    });
  });

  it("holds nothing that the patient has had, or that their sex rules out", async () => {
    await forAnyHistory((history) => {
      const had = history.visits.flatMap(({ codes }) => codes.map((code) => code.slice(0, 3)));
      const barred = [...had, { female: "N40", male: "N95" }[history.sex]];
      for (const method of ["combined", "frequency"]) {
        expect(codesOf(predict(history, { ...WHOLE_LIST, method })).sort()).toEqual(
          model.predictor.codes.filter((code) => !barred.includes(code)).sort(),
        );
      }
    });
  });

  it("heeds the patient's sex even where the records had none", async () => {
    const sexless = await fitted(plantedPatients(300).map(({ visits }) => ({ visits })));
    const result = sexless.predict(historyFrom("J06", { sex: "female" }), WHOLE_LIST);
    expect(codesOf(result)).toContain("N95");
    expect(codesOf(result)).not.toContain("N40");
    expect(result.notes.join()).toContain("only rules diseases out");
  });

  it("can be kept to established links", () => {
    expect(codesOf(predict(historyFrom("E11 / J06"), { linkedOnly: true }))).toEqual(["N18"]);
    expect(codesOf(predict(historyFrom("I10 G30"), { linkedOnly: true }))).toEqual([]);
    const unlinked = createPredictor({ ...model, links: { links: [], unavailable: "No order in time." } });
    expect(() => unlinked.predict(historyFrom("E11"), { linkedOnly: true })).toThrow(/no links.*No order in time/);
  });

  it("does not take a chronic code recorded again for a new disease", () => {
    expect(entry("I10", "J06").probability).toBeLessThan(0.005);
  });
});

describe("unknown codes", () => {
  it("are named, and the rest is used", () => {
    const result = predict(historyFrom("J06 E11 G30.9 what?"));
    expect(result.unknownCodes).toEqual(["G30.9", "what?"]);
    expect(result.predictions[0].code).toBe("N18");
  });

  it("of the other ICD version are said to be so", () => {
    const notesFor = (text) => predict(historyFrom(text, { age: 80, sex: "male" })).notes;
    expect(notesFor("250.00")).toEqual([expect.stringContaining("converted to the model's ICD-10")]);
    expect(notesFor("E11 G30 what?")).toEqual([]);
  });

  it("alone give the baseline, and say so", () => {
    const result = predict(historyFrom("G30", { age: 80, sex: "male" }));
    expect(result.notes).toEqual([expect.stringContaining("only the baseline")]);
    expect(result.predictions).toHaveLength(10);
    for (const { probability, baseline } of result.predictions) expect(probability).toBe(baseline);
  });
});

it("stores no code and no count of under 11 patients", () => {
  const { codes, rules } = model.predictor;
  expect(codes).not.toContain("G30");
  expect(rules.counts).toContain(0);
  for (const [rule, count] of rules.counts.entries()) {
    const others = rules.totals[rule] - count;
    for (const group of [count, others]) expect(group === 0 || group >= 11).toBe(true);
  }
});

it.each([
  [{ visits: "E11" }, {}, /takes visits/],
  [{ visits: [{ codes: [250] }] }, {}, /codes as text/],
  [historyFrom("E11", { age: -1 }), {}, /^age takes/],
  [historyFrom("E11", { age: Number.NaN }), {}, /^age takes/],
  [historyFrom("E11", { sex: "x" }), {}, /^sex takes/],
  [historyFrom("E11"), { top: 0 }, /^top takes/],
  [historyFrom("E11"), { method: "magic" }, /^method takes/],
  [historyFrom("E11"), { method: "frequency", rankBy: "excess" }, /no excess/],
])("refuses %j with %j", (history, options, message) => {
  expect(() => predict(history, settled(PREDICT_OPTIONS, options))).toThrow(message);
});
