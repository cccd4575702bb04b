import { globSync, readFileSync } from "node:fs";
import { Command } from "commander";
import { describe, expect, it } from "vitest";
import { addFlags } from "../../src/cli/flags.ts";
import { optionGroup } from "../../src/options/declare.ts";
import { parseOptions, recordedOptions } from "../../src/options/parse.ts";
import { wholeNumber } from "../../src/options/values.ts";
import { fieldsOf, optionsIn } from "../../src/server/option-fields.ts";
import { asFields, asFlags, worded } from "../../src/support/option-names.ts";

describe("one declaration", () => {
  const declared = optionGroup(
    { heading: "Wards", recorded: true },
    { maxBeds: { ...wholeNumber(1, 40), default: 20, help: "most beds in a ward" } },
  );
  const command = () => addFlags(new Command(), declared);

  it("gives a flag with its help, a default, a field of a request and a line in a model's record", () => {
    expect(command().helpInformation()).toMatch(/Wards:\n +--max-beds <n> +most beds in a ward \(default: 20\)/);
    const given = command().parse(["--max-beds", "7"], { from: "user" }).opts();
    expect(parseOptions("count", declared, given).maxBeds).toBe(7);
    expect(parseOptions("count", declared, {}).maxBeds).toBe(20);
    expect(fieldsOf(declared).max_beds.safeParse(41).success).toBe(false);
    expect(optionsIn(declared, { max_beds: 9 }).maxBeds).toBe(9);
    expect(recordedOptions(declared, given)).toEqual({ maxBeds: 7 });
  });

  it("is refused in each caller's own spelling", async () => {
    const error = await Promise.try(() => parseOptions("count", declared, { maxBeds: 41 })).catch((thrown) => thrown);
    const rest = "takes a whole number from 1 to 40, not 41.";
    expect(error).toMatchObject({ option: "maxBeds", message: `maxBeds ${rest}` });
    expect(worded(error.wording, asFlags)).toBe(`--max-beds ${rest}`);
    expect(worded(error.wording, asFields)).toBe(`max_beds ${rest}`);
  });
});

it("a suggested flag is quoted for the shell", () => {
  expect(asFlags({ map: { code: ["dx 1", "it's"], date: "day" }, pairs: true })).toBe(
    String.raw`--map 'code=dx 1,it'\''s' --map date=day --pairs`,
  );
});

describe("messages", () => {
  const sources = globSync("src/**/*.ts").map((path) => [path.replaceAll("\\", "/"), readFileSync(path, "utf8")]);
  const found = (pattern) =>
    sources.flatMap(([path, text]) => Array.from(text.matchAll(pattern), ([, each]) => [path, each]));

  it("spell no flag outside the command, and the command lines that the app shows", () => {
    const flags = found(/^(?!\s*(?:\/?\*|\/\/)).*\s(--[a-z]{2}[a-z-]*)/gm);
    expect(flags.filter(([path]) => !/^src\/(?:cli\/|app\/jobs)/.test(path))).toEqual([]);
  });

  it("name only options that are declared", async () => {
    const modules = await Promise.all(globSync("src/api/*.ts").map((path) => import(`../../${path}`)));
    const { SERVE_OPTIONS } = await import("../../src/server/options.ts");
    const groups = modules.flatMap(Object.entries).filter(([name]) => name.endsWith("_OPTIONS"));
    const keys = [SERVE_OPTIONS, ...groups.map(([, group]) => group)].flatMap(Object.keys);
    const named = found(/\boption\((?:"|\{\s+)(\w+)/g);
    expect(named.length).toBeGreaterThan(100);
    expect(named.filter(([, key]) => ![...keys, "age", "format"].includes(key))).toEqual([]);
  });
});
