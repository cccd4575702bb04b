import { execFile } from "node:child_process";
import { cpSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, it } from "vitest";
import { fit, saveModel, writeSyntheticHospital } from "../../src/index.ts";
import { packageFile } from "../../src/support/package-files.ts";
import { blocksOf, PAGES } from "../docs/pages.ts";
import { COMMAND } from "../support/command.ts";
import { scratchFolder } from "../support/files.ts";

const scratch = scratchFolder();
const run = promisify(execFile);

/** Blocks marked `console` need a server or public data, and are not run. */
function examplesOf(page: string): [program: string, args: string[]][] {
  const lines = blocksOf(page, "sh").flatMap((block) => block.replaceAll("\\\n", " ").trim().split("\n"));
  const defineCommand = `set -eo pipefail; sequela() { "${process.execPath}" "${COMMAND}" "$@"; }`;
  return [
    ...lines.map((line) => ["bash", ["-c", `${defineCommand}; ${line}`]]),
    ...blocksOf(page, "js").map((code) => [process.execPath, ["--input-type=module", "--eval", code]]),
  ];
}

/** What each command shows of the invented hospital, in which diabetes (E11) leads to kidney disease (N18). */
const SHOWN: Record<string, RegExp> = {
  inspect: /patients"?:? +[\d,]{4,}/,
  mine: /\b[A-Z]\d\d\b.* → .*\d\.\d|\b[A-Z]\d\d\b.*\b[A-Z]\d\d\b.*\d\.\d/,
  links: /E11.*N18|t2dm.*kidney/s,
  predict: /N1[78].*\d%/,
  evaluate: /Combined prediction +\d+\.\d|history +0\.\d{3}/,
  study: /Adjusted +\d/,
  comorbidity: /Charlson +\d\.\d/,
  weights: /[A-Z]\d\d .* 0\.[2468]/,
};
const BROKEN_VALUE = /\bNaN\b|\bundefined\b|\[object Object\]/;

beforeAll(async () => {
  mkdirSync(scratch.path("given"));
  mkdirSync(scratch.path("node_modules"));
  symlinkSync(packageFile("."), scratch.path("node_modules/sequela"));
  await writeSyntheticHospital(scratch.path("given/hospital.csv"), { patients: 5000 });
  await saveModel(await fit(scratch.path("given/hospital.csv")), scratch.path("given/hospital.sequela"));
});

it.for(PAGES.filter((page) => examplesOf(page).length > 0))("the examples in %s run", async (page, { expect }) => {
  const cwd = join(scratch.folder, page);
  cpSync(scratch.path("given"), cwd, { recursive: true });
  for (const [program, args] of examplesOf(page)) {
    const { stdout, stderr } = await run(program, args, { cwd, maxBuffer: 2 ** 28 });
    const example = args.at(-1);
    expect(stdout + stderr, example).not.toMatch(BROKEN_VALUE);
    const [, command] = example.match(/; sequela (\w+)/) ?? [];
    const [, written] = example.match(/(?: -o | --into |writeTable\(.*, "|saveModel\(.*, ")([\w.-]+)/) ?? [];
    // More than a header or an empty container.
    if (written) expect(statSync(join(cwd, written)).size, example).toBeGreaterThan(300);
    else expect(stdout + stderr, example).toMatch(SHOWN[command] ?? /\b[A-Z]\d\d\b|accuracy: 0\.\d/);
  }
});
