import { describe, expect, test } from "vitest";
import { createPredictor } from "../../src/prediction/predictor.ts";
import { ruleCount } from "../../src/rules/rule-set.ts";
import { clinicModel, DIABETIC, servers } from "./support.ts";

const model = await clinicModel();
const { send } = await servers().start(model);
const predict = (body) => send("/v1/predictions", { body });

describe("predictions", () => {
  test("are the library's, with rounded counts", async () => {
    const { status, json } = await predict(DIABETIC);
    expect(status).toBe(200);
    const withRoundedCounts = (key, value) => {
      if (["count", "total"].includes(key)) return 5 * Math.round(value / 5);
      return typeof value === "number" ? expect.closeTo(value, 9) : value;
    };
    const { predictions } = createPredictor(model).predict(DIABETIC, { top: 5 });
    expect(json.predictions).toEqual(JSON.parse(JSON.stringify(predictions), withRoundedCounts));
    expect(json.predictions.map(({ code }) => code)).toContain("N18");
    expect(json.meaning).toBe("within 200 days");
  });

  test("name unknown codes, which are no error", async () => {
    const { status, json } = await predict({ visits: [{ codes: ["E11", "Q99.9", "?"] }], age: null, sex: "unknown" });
    expect(status).toBe(200);
    expect(json.unknown_codes).toEqual(["Q99.9", "?"]);
  });

  test("take the library's options", async () => {
    const codesOf = async (more) =>
      (await predict({ ...DIABETIC, top: 20, ...more })).json.predictions.map((p) => p.code);
    expect(await codesOf({ linked_only: true })).toEqual(["N18"]);
    expect((await codesOf({ rank_by: "excess" }))[0]).toBe("N18");
    expect(await codesOf({})).toContain("Z79");
    expect(await codesOf({ diseases_only: true })).not.toContain("Z79");
  });

  test("too many to explain are refused, and given without reasons", async () => {
    const body = { visits: [{ codes: Array.from({ length: 101 }, (_, i) => `E11.${i}`) }], top: 1000 };
    expect((await predict(body)).json.error).toContain("explain: false");
    expect((await predict({ ...body, explain: false })).status).toBe(200);
  });

  test.each([
    ["{", "not JSON"],
    ["", "not JSON"],
    [{ ...DIABETIC, gender: "male" }, "gender"],
    [{ ...DIABETIC, age: -1 }, "age"],
    [{ ...DIABETIC, top: 0 }, "top"],
    [{ visits: [{ codes: [250.0] }] }, "visits[0].codes[0]"],
    [{ codes: ["E11"] }, "visits"],
    [{ ...DIABETIC, method: "frequency", rank_by: "excess" }, 'method: "frequency"'],
    [{ ...DIABETIC, rank_by: "size" }, "rank_by"],
  ])("refuse %j, naming the cause", async (body, cause) => {
    expect(await predict(body)).toMatchObject({ status: 400, json: { error: expect.stringContaining(cause) } });
  });
});

test("rules are filtered, sorted and paged, with rounded counts", async () => {
  const all = (await send("/v1/rules?limit=1000&sort=lift")).json;
  expect(all).toMatchObject({ total: ruleCount(model.rules), withheld: 0 });
  expect(all.rules.filter(({ count }) => count % 5 !== 0)).toEqual([]);
  expect(all.rules.map(({ lift }) => lift)).toEqual(all.rules.map(({ lift }) => lift).sort((a, b) => b - a));
  expect((await send("/v1/rules?limit=5&offset=5&sort=lift")).json.rules).toEqual(all.rules.slice(5, 10));

  const { rules } = (await send("/v1/rules?antecedent=e11.9&consequent=kidney&max_length=2&min_lift=")).json;
  expect(rules).toMatchObject([{ antecedent: ["E11"], consequent: ["N18"], q_value: expect.any(Number) }]);
});

test("a filter says what it was taken for, and what it could not read", async () => {
  expect((await send("/v1/rules?q=t2dm&consequent=ckd,flibber")).json).toMatchObject({
    total: 0,
    matched: [{ codes: ["E11"] }, { codes: ["N18"] }, { codes: [] }],
    not_understood: ["flibber"],
  });
});

test("links are found by either end", async () => {
  expect((await send("/v1/links?from=diab")).json.links).toMatchObject([{ from: "E11", to: "N18" }]);
  expect((await send("/v1/links?q=heart%20failure")).json.links).toMatchObject([{ from: "I10", to: "I50" }]);
  expect((await send("/v1/links?to=E11")).json).toMatchObject({ total: 0, links: [] });
});

test("diseases are found by name or code", async () => {
  for (const text of ["diab", "E11.9"]) {
    expect((await send(`/v1/diseases?q=${text}`)).json.diseases).toMatchObject([{ code: "E11" }]);
  }
  expect((await send("/v1/diseases?diseases_only=true&limit=2")).json).toMatchObject({ total: 7, diseases: [{}, {}] });
});

test.each(["min_lyft=2", "sort=constructor", "limit=1001", "min_confidence=50", "q=a&q=b", "diseases_only=maybe"])(
  "a filter that would otherwise be passed over is refused: %s",
  async (query) => {
    const { status, json } = await send(`/v1/rules?${query}`);
    expect([status, json.error]).toEqual([400, expect.stringContaining(query.split("=")[0])]);
  },
);

test("the model says what it was fitted on and what it predicts", async () => {
  expect((await send("/v1/model")).json).toMatchObject({
    code_system: "icd10",
    target: "period",
    horizon_days: [200],
    patients: 1500,
    diseases: 8,
    links: 2,
    synthetic: false,
  });
});

test("the OpenAPI document allows what the service takes, and explains each parameter", async () => {
  const { paths, components } = (await send("/openapi.json")).json;
  expect(components.schemas.PredictionRequest.properties.visits.items.properties.version.enum).toEqual([9, 10]);
  expect(paths["/healthz"].get.security).toEqual([]);
  const parameters = Object.keys(paths).flatMap((path) => paths[path].get?.parameters ?? []);
  expect(
    parameters.filter(
      ({ description, required, schema }) => !description || required || typeof schema.type !== "string",
    ),
  ).toEqual([]);
});

test("a wrong path or method is told apart", async () => {
  expect((await send("/v2/rules")).status).toBe(404);
  expect(await send("/v1/predictions")).toMatchObject({ status: 405, headers: { allow: "POST" } });
});

test("the OpenAPI document describes every operation, and each field of their answers", async () => {
  const { json: document } = await send("/openapi.json");
  expect(document.openapi).toBe("3.1.0");
  expect(Object.keys(document.paths).sort()).toEqual([
    "/cds-services",
    "/cds-services/sequela-complications",
    "/cds-services/sequela-complications/feedback",
    "/healthz",
    "/v1/diseases",
    "/v1/links",
    "/v1/model",
    "/v1/predictions",
    "/v1/rules",
  ]);
  function undescribed(value, reference) {
    let schema = reference?.$ref ? document.components.schemas[reference.$ref.split("/").pop()] : reference;
    if (!schema) return [value];
    schema = schema.oneOf?.find(({ properties }) => properties.kind.enum.includes(value.kind)) ?? schema;
    if (Array.isArray(value)) return value.flatMap((each) => undescribed(each, schema.items));
    if (typeof value !== "object" || value === null) return [];
    const missing = (schema.required ?? []).filter((name) => !(name in value));
    return [
      ...missing,
      ...Object.entries(value).flatMap(([name, each]) => undescribed(each, schema.properties?.[name])),
    ];
  }
  for (const path of ["/v1/rules", "/v1/links", "/v1/diseases", "/v1/model", "/v1/predictions", "/healthz"]) {
    const { get, post } = document.paths[path];
    const { json } = await send(path, post && { body: DIABETIC });
    expect(undescribed(json, (get ?? post).responses[200].content["application/json"].schema)).toEqual([]);
  }
});
