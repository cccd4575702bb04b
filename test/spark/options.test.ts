import { afterEach, expect, it, vi } from "vitest";
import { mine } from "../../src/api/mine.ts";
import { scratchFolder } from "../support/files.ts";

const scratch = scratchFolder();
const ON_SPARK = { engine: "spark", master: "local[1]" };

afterEach(() => vi.unstubAllEnvs());

/** With no Spark to start, so that any refusal but the last is known to come before it. */
function mineWithoutSpark(input, options) {
  vi.stubEnv("SPARK_HOME", scratch.path("nowhere"));
  return mine(input, options);
}

it.each([
  [{ by: "sex" }, "by"],
  [{ adjust: true }, "An adjusted odds ratio"],
  [{ sort: "adjusted_odds_ratio:asc" }, "An adjusted odds ratio"],
  [{ knowledge: "links" }, 'knowledge: "links"'],
  [{ algorithm: "apriori" }, 'algorithm: "apriori"'],
  [{ threads: 2 }, "threads"],
  [{ table: ["diagnoses"] }, "table"],
  [{ encoding: "gbk" }, "encoding"],
])("refuses %j, which cannot work on Spark", (options, name) =>
  expect(mineWithoutSpark("a.csv", { ...ON_SPARK, ...options })).rejects.toThrow(
    `${name} cannot work with engine: "spark".`,
  ),
);

it.each([
  ["a master without the engine", "a.csv", { master: "yarn" }, /^master needs engine: "spark"/],
  ["a setting without the engine", "a.csv", { sparkConf: ["spark.a=1"] }, /^sparkConf needs engine: "spark"/],
  ["the engine without a master", "a.csv", { engine: "spark" }, /needs master/],
  ["a setting that is none, unrepeated", "a.csv", { ...ON_SPARK, sparkConf: ["secret"] }, /^(?!.*secret).*KEY=VALUE/],
  ["standard input", "-", ON_SPARK, /every executor can read/],
  ["records in memory", [{ patient_id: 1, code: "I10" }], ON_SPARK, /every executor can read/],
  ["a missing file of weights", "a.csv", { ...ON_SPARK, weights: "missing.csv" }, /missing\.csv/],
  ["a date that is none", "a.csv", { ...ON_SPARK, since: "yesterday" }, /^since takes a date/],
  ["a machine without Spark", "a.csv", ON_SPARK, /Set SPARK_HOME/],
])("refuses %s", (_, input, options, message) => expect(mineWithoutSpark(input, options)).rejects.toThrow(message));
