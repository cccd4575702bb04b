import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createResolver } from "../../src/codes/resolver.ts";
import { readCondition } from "../../src/fhir/condition.ts";
import { markdownText, summaryOf } from "../../src/server/cds/card-text.ts";
import { readChart } from "../../src/server/cds/history.ts";
import { HookResponse } from "../../src/server/cds/schemas.ts";
import { scratchFolder } from "../support/files.ts";
import { clinicModel, condition, hookCall, ICD10, SERVICE_PATH, SNOMED, servers, viewOf } from "./support.ts";

const scratch = scratchFolder();
const { start } = servers();
const model = await clinicModel();
const service = await start(model, { feedbackFile: scratch.path("feedback.jsonl") });

async function cardsFor(body, { send } = service) {
  const { status, json, text } = await send(SERVICE_PATH, { body });
  expect(status).toBe(200);
  // The specification allows no null, and no empty value but the list of cards.
  expect(text.replace('"cards":[]', "")).not.toMatch(/:(null|""|\[\]|\{\})/);
  return HookResponse.parse(json).cards;
}

test("discovery offers patient-view with its prefetch", async () => {
  expect((await service.send("/cds-services")).json.services).toMatchObject([
    {
      hook: "patient-view",
      id: SERVICE_PATH.split("/").pop(),
      description: expect.any(String),
      prefetch: { patient: "Patient/{{context.patientId}}", conditions: "Condition?patient={{context.patientId}}" },
    },
  ]);
});

describe("cards", () => {
  test("give the raised disease with its chance, baseline and evidence", async () => {
    const [card] = await cardsFor(viewOf(condition("E11.9")));
    const body = {
      visits: [{ codes: ["E11"] }],
      sex: "female",
      age: new Date().getFullYear() - 1958,
      rank_by: "excess",
    };
    const [{ probability, because }] = (await service.send("/v1/predictions", { body })).json.predictions;
    expect(card.summary).toMatch(new RegExp(`\\(N18\\): ${Math.round(probability * 100)}% chance.*baseline`));
    expect(card.summary).toContain("within 200 days");
    expect(card.detail).not.toContain("invented");
    expect(card.detail).toMatch(new RegExp(`diabetes.*${because[0].count}|${because[0].count}.*diabetes`));
    expect(card.links[0].url).toBe(`${service.url}/#disease?code=N18`);
  });

  test("say so where the model is of invented patients", async () => {
    const demo = await start({ ...model, provenance: { ...model.provenance, synthetic: true } });
    expect((await cardsFor(viewOf(condition("E11")), demo))[0].detail).toContain("invented patients");
  });

  test("are only for what is clearly raised", async () => {
    const diseasesOf = async (...codes) =>
      (await cardsFor(viewOf(...codes.map((code) => condition(code))))).map(
        ({ summary }) => /\((\w+)\):/.exec(summary)[1],
      );
    expect((await diseasesOf("E11", "I10")).sort()).toEqual(["I50", "N18"]);
    expect(await diseasesOf("J45")).toHaveLength(1);
  });

  test("come one to three at a time for any recognised condition, and none for none", async () => {
    const codes = model.diseases.map(({ code }) => code);
    for (const history of [...codes.map((code) => [code]), codes]) {
      expect((await cardsFor(viewOf(...history.map((code) => condition(code))))).length).toBeOneOf([1, 2, 3]);
    }
    expect(await cardsFor(viewOf())).toEqual([]);
    expect(await cardsFor(hookCall({ patient: null, conditions: null }))).toEqual([]);
  });

  test.each(["refuted", "entered-in-error"])("ignore a condition that is %s", async (code) => {
    expect(await cardsFor(viewOf(condition("E11", ICD10, { verificationStatus: { coding: [{ code }] } })))).toEqual([]);
  });

  test("convert a condition in the other ICD version, and say so", async () => {
    const [card] = await cardsFor(viewOf(condition("250.00", "http://hl7.org/fhir/sid/icd-9-cm")));
    expect([card.summary, card.detail]).toEqual([expect.stringContaining("N18"), expect.stringContaining("converted")]);
  });

  test.each([
    [condition("44054006", SNOMED), "SNOMED CT"],
    [condition("E11", "urn:local"), "urn:local"],
    [{ resourceType: "Condition", code: { text: "Sugar" } }, "Sugar"],
  ])("warn of a code system that the model does not know (%#)", async (foreign, named) => {
    const warning = { indicator: "warning", detail: expect.stringContaining(named) };
    expect(await cardsFor(viewOf(foreign))).toMatchObject([
      { ...warning, summary: expect.stringContaining("not assessed") },
    ]);
    const mixed = await cardsFor(viewOf(condition("E11"), foreign));
    expect(mixed.at(-1)).toMatchObject({ ...warning, summary: expect.stringContaining("1 of 2") });
    expect(mixed[0].summary).toContain("N18");
  });

  test("name a code that is unknown in a known system", async () => {
    expect((await cardsFor(viewOf(condition("E11"), condition("Q87.4"))))[0].detail).toContain("Q87.4");
    expect(await cardsFor(viewOf(condition("Q87.4")))).toMatchObject([{ indicator: "warning" }]);
  });

  test("use whichever coding the model knows", async () => {
    const coding = [
      { system: SNOMED, code: "44054006" },
      { system: ICD10, code: "E11.9" },
    ];
    const view = viewOf({ resourceType: "Condition", code: { coding } });
    const codes = ["44054006", "709044004", "3", "4", "5", "6", "7"];
    const snomed = await start(await clinicModel({ codes, system: "none" }));
    expect((await cardsFor(view)).map(({ indicator }) => indicator)).not.toContain("warning");
    expect((await cardsFor(view, snomed))[0].summary).toContain("709044004");
  });

  test("keep hostile disease names as text", async () => {
    const name = `<script>alert(1)</script> [a](javascript:b) ![c](//d) **e**\n# f ${"long ".repeat(40)}`;
    const hostile = await start(await clinicModel({ names: { E11: name, N18: name } }));
    const unknown = { resourceType: "Condition", code: { coding: [{ system: name, code: name, display: name }] } };
    const cards = await cardsFor(viewOf(condition("E11"), unknown), hostile);
    for (const { summary, detail } of cards) {
      expect(summary).not.toMatch(/<\w|\n/);
      expect(detail).not.toMatch(/<|(?<!\\)\[|\*\*e|\n#/);
    }
    expect(cards[0].detail).toContain("&lt;script&gt;");
    const answer = await hostile.send("/v1/diseases?q=E11");
    expect(answer.json.diseases[0].name).toBe(name);
    expect(answer.headers).toMatchObject({ "content-type": "application/json", "x-content-type-options": "nosniff" });
  });

  test("make no link of an address, and cut no character in two", () => {
    expect(markdownText("see https://a.test or www.a.test")).toBe("see https\\://a.test or www\\.a.test");
    expect(summaryOf("𠀀".repeat(100), ": 5%")).toBe(`${"𠀀".repeat(67)}…: 5%`);
  });
});

test("a chart becomes visits from oldest to latest, the open encounter last", () => {
  const known = { coding: model.coding, resolve: createResolver({ ...model, codes: model.predictor.codes }) };
  const at = (code, onsetDateTime, encounter?) =>
    readCondition(
      condition(code, ICD10, { onsetDateTime, encounter: encounter && { reference: `Encounter/${encounter}` } }),
    );
  const conditions = [
    at("I50", undefined, "now"),
    at("J45", "2021-05-01", "a"),
    at("E11", "1999", "a"),
    at("I10", "2010-01-01T10:00:00Z"),
    at("K21", "2010-01-01"),
    at("M54", undefined),
  ];
  const patient = { birthDate: "1950-06-02", sex: "male" };
  const dates = ["2010-01-01", "2010-01-01", "2021-05-01", "2022-06-01"];
  vi.setSystemTime("2022-06-01T12:00:00Z");
  onTestFinished(() => void vi.useRealTimers());
  const visits = [["M54"], ["I10", "K21"], ["J45", "E11"], ["I50"]].map((codes, visit) => ({
    date: dates[visit],
    codes: codes.map((code) => `icd10:${code}`),
  }));
  expect(readChart({ patient, conditions }, known, "now").history).toEqual({
    visits,
    age: 71,
    sex: "male",
    asOf: "2022-06-01",
  });
});

test("a patient who has died gets no risks", async () => {
  const view = viewOf(condition("E11"));
  view.prefetch.patient = { ...view.prefetch.patient, deceasedBoolean: true };
  expect((await cardsFor(view)).map(({ summary }) => summary)).toEqual([expect.stringContaining("deceased")]);
});

test("another hook or service is refused", async () => {
  expect((await service.send(SERVICE_PATH, { body: { ...viewOf(), hook: "order-sign" } })).status).toBe(400);
  expect((await service.send("/cds-services/other", { body: viewOf() })).status).toBe(404);
});

test("feedback is kept without anything written freely", async () => {
  const [{ uuid: card, overrideReasons }] = await cardsFor(viewOf(condition("E11")));
  const [time, other] = ["2026-03-04T05:06:07.52Z", randomUUID()];
  const reason = { system: "urn:ehr", code: "Mrs Example" };
  const feedback = [
    { card, outcome: "overridden", overrideReason: { reason: overrideReasons[0], userComment: "Mrs Example" } },
    { card, outcome: "overridden", overrideReason: { reason } },
    { card: other, outcome: "accepted", acceptedSuggestions: [{ id: "Mrs Example" }] },
  ].map((each) => ({ ...each, outcomeTimestamp: time }));
  const post = async (list) => (await service.send(`${SERVICE_PATH}/feedback`, { body: { feedback: list } })).status;
  expect([await post(feedback), await post([{ ...feedback[0], outcome: "liked" }])]).toEqual([200, 400]);
  expect(
    readFileSync(scratch.path("feedback.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { card, outcome: "overridden", reason: overrideReasons[0].code, time },
    { card, outcome: "overridden", time },
    { card: other, outcome: "accepted", time },
  ]);
});

describe("a history that the record system says is not whole", () => {
  const outcome = (code) => ({ resourceType: "OperationOutcome", issue: [{ severity: "warning", code }] });

  test.each(["suppressed", "too-costly"])(
    "as %s gets a card that says so, with or without conditions",
    async (code) => {
      for (const view of [viewOf(outcome(code)), viewOf(outcome(code), condition("E11"), condition("I10"))]) {
        const cards = await cardsFor(view);
        expect(cards[0]).toMatchObject({ summary: expect.stringContaining("incomplete"), indicator: "warning" });
        expect(cards.length).toBeLessThanOrEqual(3);
      }
    },
  );

  test("as merged into a record that cannot be fetched gets one too", async () => {
    const view = viewOf(condition("E11"));
    view.prefetch.patient = {
      ...view.prefetch.patient,
      link: [{ type: "replaced-by", other: { reference: "Patient/other" } }],
    };
    expect((await cardsFor(view))[0].detail).toContain("merged");
  });
});
