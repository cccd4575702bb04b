import { describe, expect, it } from "vitest";
import { fullCodesNamed, itemsOf as itemsOfCode } from "../../src/codes/grouping.ts";
import { parseIcd } from "../../src/codes/icd.ts";
import { createResolver } from "../../src/codes/resolver.ts";
import { selectCodes } from "../../src/codes/selection.ts";
import { asProperties, worded } from "../../src/support/option-names.ts";

const vocabulary = (system, codes, coding = {}) => ({
  codes: codes.split(" "),
  coding: { system, group: "category", ...coding },
});
const itemsOf = (codes, version, coding) =>
  codes.split(" ").flatMap((code) => itemsOfCode(parseIcd(code, version), coding));

function select(list, items) {
  const notices = [];
  const selected = selectCodes(list, items, "--exclude", {
    onNotice: (notice) => notices.push(worded(notice, asProperties)),
  });
  return { codes: items.codes.filter((_, item) => selected[item]).join(" "), notices };
}

const grouper = [
  ["250", "diabetes"],
  ["E10-E14", "diabetes"],
  ["250.4", "kidney"],
  ["787.0", "401"],
];
const grouped = vocabulary("mixed", "icd9:428 401 diabetes kidney", { group: "file", grouper });

describe("grouping", () => {
  it("keeps a named full code apart from its category, with the codes beneath it", () => {
    const coding = { system: "icd9", group: "category", keptApart: fullCodesNamed("331.0,140-239", ["250.4", "E849"]) };
    expect(itemsOf("3310 33182 25040 25000 1985 E8497", 9, coding).join(" ")).toBe("331.0 331 250.4 250 198 E849");
  });

  it("keeps apart the part of a category that a range covers, and selects only that part", () => {
    const coding = { system: "icd9", group: "category", keptApart: fullCodesNamed("410-414.1") };
    const codes = itemsOf("41071 4148 41401 41410", 9, coding);
    expect(codes).toEqual(["410", "414", "414.0", "414.1"]);
    expect(select("410-414.1", { codes, coding }).codes).toBe("410 414.0 414.1");
  });

  it("gives a code the group of its nearest entry, in either version", () => {
    expect(itemsOf("25000 25040 4280", 9, grouped.coding)).toEqual(["diabetes", "kidney", "icd9:428"]);
    expect(itemsOf("E119", 10, grouped.coding)).toEqual(["diabetes"]);
  });

  it("never merges an ungrouped category with a group that is spelled like it", () => {
    expect(itemsOf("78701 4019 4280", 9, { ...grouped.coding, system: "icd9" })).toEqual(["401", "icd9:401", "428"]);
  });

  it("does not apply an ICD-9 grouper's V and E codes to ICD-10", () => {
    const coding = {
      system: "mixed",
      group: "file",
      grouper: [
        ["4019", "pressure"],
        ["E849", "place"],
      ],
    };
    expect(itemsOf("E849", 10, coding)).toEqual(["icd10:E84"]);
  });
});

describe("selection", () => {
  it("follows the ICD list, not the alphabet", () => {
    const items = vocabulary("icd10", "C43 C4A C44 C50 C75 C7A C76 M08 M1A M10 T88 V00 Z99 U07");
    expect(select("C43-C44, m05–m10", items).codes).toBe("C43 C4A C44 M08 M1A M10");
    expect(select(["C76-C80", "T00-Z99"], items).codes).toBe("C76 T88 V00 Z99");
  });

  it("takes every full code under a category", () => {
    const items = vocabulary("icd9", "038.9 239.9 240.0 V10.3", { group: "code" });
    expect(select("38,140-239,v10", items).codes).toBe("038.9 239.9 V10.3");
  });

  it("says when an entry matches nothing, or both versions", () => {
    const items = vocabulary("mixed", "icd9:250 icd9:V10 icd10:V10");
    expect(select("V10,428", items)).toEqual({
      codes: "icd9:V10 icd10:V10",
      notices: [expect.stringContaining("both"), expect.stringContaining("428")],
    });
    expect(select("icd9:V01-V91", items)).toEqual({ codes: "icd9:V10", notices: [] });
  });

  it.each([
    ["239-140", /Swap/],
    ["140-C80", /one version/],
    ["cancer", /not "cancer"/],
    ["331.0", /already grouped as 331/],
  ])("refuses %s", (list, message) => expect(() => select(list, vocabulary("icd9", "331"))).toThrow(message));

  it("takes groups by label or by a code in them", () => {
    expect(select("Diabetes,401", grouped).codes).toBe("401 diabetes");
    expect(select("250.41,428", grouped).codes).toBe("icd9:428 kidney");
  });

  it("takes opaque items by name, commas and all, and numbers by range", () => {
    const items = { codes: ["2", "10", "30", "Asthma, mild", "糖尿病"], coding: { system: "none", group: "code" } };
    expect(select(["asthma, mild", "糖尿病,2-10"], items).codes).toBe("2 10 Asthma, mild 糖尿病");
  });
});

describe("typed codes", () => {
  it("finds the category of a full code, unless the code was kept apart", () => {
    const resolve = createResolver(vocabulary("icd10", "E11 E11.2 E88", { keptApart: ["E11.2"] }));
    expect(["e119", "E11.900x001", "E11.22", "E880", "250", "E880.9", "I10"].map((code) => resolve(code))).toEqual([
      [0],
      [0],
      [1],
      [2],
      [0],
      [],
      [],
    ]);
  });

  it("never takes a code of one version for its twin in the other", () => {
    expect(createResolver(vocabulary("icd9", "V10"))("V10", 10)).toEqual([]);
    const resolve = createResolver(vocabulary("mixed", "icd9:V10 icd9:V58 icd10:V10"));
    expect([resolve("V10"), resolve("V10.3", 9), resolve("ICD10:v10"), resolve("V58.69")]).toEqual([[], [0], [2], [1]]);
  });

  it("finds a group by its label or its codes", () => {
    const resolve = createResolver(grouped);
    expect([resolve("E11.9"), resolve("KIDNEY"), resolve("401"), resolve("401", 9)]).toEqual([[2], [3], [1], []]);
  });

  it("ignores the letter case of opaque text unless that tells two items apart", () => {
    const resolve = createResolver(vocabulary("none", "Asthma ab AB"));
    expect([resolve(" asthma "), resolve("AB"), resolve("Ab")]).toEqual([[0], [2], []]);
  });
});
