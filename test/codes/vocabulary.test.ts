import { describe, expect, test } from "vitest";
import { KINDS, KindFinder } from "../../src/codes/kinds.ts";
import { comorbidity, fit, links, loadCohort, mine, predict } from "../../src/index.ts";
import { seededRandom } from "../../src/support/random.ts";
import { scratchFolder } from "../support/files.ts";

const { write } = scratchFolder();
const UNWEIGHTED = { weights: "none", minCount: 1, minConfidence: 0 } as const;
const recordsOf = (...patients) =>
  patients.flatMap((visits, patient_id) =>
    visits.split("/").flatMap((codes, visit_order) =>
      codes
        .trim()
        .split(" ")
        .map((code) => ({ patient_id, visit_order, code })),
    ),
  );
const times = (count, patient) => Array(count).fill(patient);

async function itemsOf(patient, options = {}) {
  const { items, vocabulary } = await loadCohort(recordsOf(patient), options);
  return Array.from(items, (item) => vocabulary.codes[item])
    .sort()
    .join(" ");
}

describe("mixed versions", () => {
  const random = seededRandom(1);
  const eras = [
    ["428.0", "493.90", "780.60"],
    ["I50.9", "J45.909", "R50.9"],
  ];
  const independent = Array.from({ length: 6000 }, (_, patient) => {
    const [first, second, filler] = eras[patient % 2];
    return [filler, ...[first, second].filter(() => random() < 0.3)].join(" ");
  });
  const liftOf = async (options) => [...(await mine(recordsOf(...independent), { ...UNWEIGHTED, ...options }))];

  test.each([
    [{}, "I50", "J45", 1],
    [{ convert: "icd9" }, "428", "493", 1],
    [{ convert: "none" }, "icd10:I50", "icd10:J45", 2],
    [{ group: "ccs" }, "108", "128", 1],
  ])("with %j, independent diseases %s and %s have a lift of %d", async (options, a, b, lift) => {
    const rules = await liftOf({ ...options, antecedent: a, consequent: b });
    expect(rules.map((rule) => rule.lift)).toEqual([expect.closeTo(lift, 0.7)]);
  });

  test("an option may name a code in either", async () => {
    expect(await liftOf({ antecedent: "428", consequent: "490-496" })).toMatchObject([
      { antecedent: ["I50"], consequent: ["J45"] },
    ]);
  });

  test("what was approximate is counted, and a diagnosis given in both is one", async () => {
    const { summary } = await loadCohort(recordsOf("486 428.0 / I10"));
    expect(summary.converted).toEqual({ exact: expect.any(Number), approximate: expect.any(Number), unconverted: 0 });
    expect(summary.converted.exact + summary.converted.approximate).toBe(2);
    expect(await itemsOf("250.00 E13.9 401.9 I10")).toBe("E13 I10");
    expect(await itemsOf("U07.1 N18.31 I48.20", { convert: "icd9" })).toMatch(/^427 585 /);
  });

  test("a first visit in the new version is history, and later ones are onsets", async () => {
    const patients = [
      ...times(40, "250.00 / N18.3 E11.9"),
      ...times(30, "250.00 / E11.9 / N18.3"),
      ...times(200, "401.9 / I10 / R05"),
    ];
    const dated = recordsOf(...patients).map((row) => ({ ...row, date: `${2015 + row.visit_order}-01-01` }));
    const found = await links(dated, { dataEnd: "2018-01-01", from: "250", to: "585", all: true });
    expect(found.links).toMatchObject([{ from: "E11", to: "N18", count: 30 }]);
  });

  test("a model takes patients in either", async () => {
    const model = await fit(recordsOf(...times(60, "E11.9 Z85.3 / N18.3"), ...times(60, "J45.9 / R05")), {
      weights: "none",
    });
    const answerTo = (...codes) => predict(model, { visits: [{ codes }] });
    const converted = await answerTo("250.00", "V10.3");
    expect(converted).toMatchObject({ predictions: (await answerTo("E11", "Z85")).predictions, unknownCodes: [] });
    expect(converted.notes.join()).toContain("converted");
  });
});

describe("groups", () => {
  test.each([
    ["ccs", "I50.9 E11.22", "108 50"],
    ["ccsr", "E11.22", "END003 END005 GEN003"],
    ["ccsr", "428.0", "CIR019"],
    ["charlson", "404.93 599.0", "599 chf rend"],
    ["elixhauser", "I13.2", "chf hypc"],
  ])("of %s hold %s", async (group, codes, expected) => expect(await itemsOf(codes, { group })).toBe(expected));

  test("of a file may share a code, and its rows count once", async () => {
    const group = write(
      "groups.csv",
      "code,vocabulary_id,phecode\nE11.2,ICD10CM,dm\nE11.2,ICD10CM,kidney\nV10,ICD9CM,past\n",
    );
    const { summary, vocabulary } = await loadCohort(recordsOf("E11.22", "V10.3 250.00"), { group });
    expect([summary.rows, vocabulary.codes]).toEqual([3, ["E11", "dm", "kidney", "past"]]);
  });

  test.each([
    ["t2dm=E11,250.x0,250.x2", "E11.9 I10", "I10 t2dm"],
    ["t2dm=E11,250.x0,250.x2", "250.42", "250 t2dm"],
    ["t2dm=E11,250.x0,250.x2", "250.41", "250"],
    ["heart=I2*,I50.x", "I21.4 I50.22 I10", "I10 heart"],
    ["kidney=N17-N19", "585.3", "kidney"],
  ])("%s makes %s into %s", async (define, codes, expected) => expect(await itemsOf(codes, { define })).toBe(expected));

  test.each(["t2dm", "E11=E10", "a=banana", "a=I25-I20"])("%s is no definition", (define) =>
    expect(itemsOf("I10", { define })).rejects.toThrow("define"),
  );

  test("a complication within a category is an outcome of that category", async () => {
    const records = recordsOf(...times(30, "E11.9 / E11.22"), ...times(200, "I10 / R05"), ...times(3, "I10 / E11.21"));
    for (const [options, to] of [
      [{ to: "E11.2" }, "E11.2"],
      [{ define: "dkd=E11.2,250.4", to: "dkd" }, "dkd"],
    ] as const) {
      expect((await links(records, { from: "E11", ...options })).links).toMatchObject([
        { to, count: 30, kind: "clinical" },
      ]);
    }
  });
});

test.each([
  ["coding", "403 585", "585 403", "995 038", "I12 N18", "I11 I50", "E11.22 N18.3", "331 294", "648 285"],
  ["same", "491 496", "434 438", "I63 I69", "413 414", "I50.2 I50.3", "196 198"],
  ["context", "V22 V24", "820 E885", "041 599", "650 664", "B96 N39", "E11 Z79"],
  [
    "clinical",
    "250 362",
    "250 357",
    "250 585",
    "E11 N18",
    "E11 E11.3",
    "E11 H36",
    "I10 I50",
    "571 572",
    "428 584",
    "285 648",
  ],
])("these are %s", (kind, ...pairs) => {
  const kindOf = (pair) => {
    const system = /^(?:\d|V\d\d V)/.test(pair) ? "icd9" : "icd10";
    return KINDS[new KindFinder({ codes: pair.split(" "), coding: { system, group: "code" } }).between(0, 1)];
  };
  expect(pairs.filter((pair) => kindOf(pair) !== kind)).toEqual([]);
});

test("files keep every rule, and highlights lead with the clinical ones, each pair once", async () => {
  const records = recordsOf(
    ...times(90, "403.90 585.3"),
    ...times(30, "571.5 572.2"),
    ...times(20, "571.5"),
    ...times(300, "780.60"),
  );
  const rowsOf = async (options) =>
    [...(await mine(records, { ...UNWEIGHTED, ...options }))].map(
      (rule) => `${rule.antecedent} ${rule.consequent} ${rule.kind}`,
    );
  expect(await rowsOf({})).toHaveLength(4);
  expect(await rowsOf({ highlights: true })).toEqual(["572 571 clinical", expect.stringMatching(/coding$/)]);
});

describe("complications", () => {
  const stay = ["820.8", "401.9", "E885.9", "584.9", "285.1", "V58.61"];
  const listed = async (records) => {
    const model = await fit(records, { weights: "none", target: "same-visit" });
    const { predictions } = await predict(model, { visits: [{ codes: ["820.8"] }] }, { complications: true });
    return predictions.map(({ code }) => code).sort();
  };

  test("of a stay leave out what is chronic, a status or a cause", async () =>
    expect(await listed(recordsOf(...times(50, stay.join(" "))))).toEqual(["285", "584"]));

  test("follow the data's flags where it has them", async () => {
    const records = recordsOf(...times(50, stay.join(" "))).map((row) => ({
      ...row,
      poa: row.code === "584.9" ? "N" : "Y",
    }));
    expect(await listed(records)).toEqual(["584"]);
  });
});

test("no prediction is outside the official limits of age", async () => {
  const model = await fit(recordsOf(...times(40, "R50.9 / O26.9 J45.9")), { weights: "none" });
  const at = async (age) =>
    (await predict(model, { visits: [{ codes: ["R50"] }], age })).predictions.map(({ code }) => code).sort();
  expect([await at(30), await at(80)]).toEqual([["J45", "O26"], ["J45"]]);
});

describe("comorbidity", () => {
  test("is scored in each code's own version, without the milder of two forms", async () => {
    const records = recordsOf("428.0 250.00 / E11.22 C78.0 C34.9", "J06.9");
    expect([...(await comorbidity(records))]).toMatchObject([
      {
        patient_id: "0",
        charlson: 9,
        charlson_quan: 9,
        elixhauser: 19,
        charlson_diab: 1,
        charlson_diabwc: 1,
        charlson_mi: 0,
      },
      { patient_id: "1", charlson: 0, elixhauser: 0 },
    ]);
    expect(
      [...(await comorbidity(records, { basket: "visit" }))].map((row) => [row.visit_order, row.charlson]),
    ).toEqual([
      [1, 2],
      [2, 8],
      [1, 0],
    ]);
  });

  test("can keep to what was present on admission", async () => {
    const rows = [
      ["I50.9", "Y"],
      ["I21.4", "N"],
      ["I25.2", ""],
      ["K25.0", ""],
    ].map(([code, poa]) => ({ patient_id: 1, visit_id: "v", code, poa }));
    expect([...(await comorbidity(rows, { onAdmission: true, basket: "visit" }))]).toMatchObject([
      { visit_id: "v", charlson: 2, charlson_chf: 1, charlson_pud: 0 },
    ]);
    await expect(comorbidity(recordsOf("I10"), { onAdmission: true })).rejects.toThrow("present_on_admission");
  });
});
