import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { packageFile } from "../../src/support/package-files.ts";
import { scratchFolder } from "../support/files.ts";

const scratch = scratchFolder();
const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });

const PROGRAM = `
import { fit, type Model, mine, predict, type Rule, syntheticRecords } from "sequela";

const records = syntheticRecords({ patients: 1500 });
const rules: Rule[] = [...(await mine(records, { minCount: 30 }))];
const model: Model = await fit(records);
const { predictions } = await predict(model, { visits: [{ codes: ["E11.9"] }], age: 67, sex: "female" });
// @ts-expect-error A misspelt option does not compile.
void (() => mine(records, { minCuont: 30 }));
console.log(JSON.stringify([rules[0].confidence, predictions[0].probability]));
`;

const copy = scratch.path("copy");

// Packing builds anew, so it is done on a copy, away from the other tests.
beforeAll(() => {
  const root = packageFile(".");
  for (const path of run(root, "git", "ls-files").trim().split("\n")) cpSync(join(root, path), join(copy, path));
  run(copy, "git", "init");
  run(copy, "git", "add", ".");
  run(copy, "git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "Copy");
  run(copy, "ln", "-s", packageFile("node_modules"));
});

const SOURCES = {
  tarball: () => join(copy, run(copy, "npm", "pack", "--silent").trim().split("\n").at(-1)),
  "git URL": () => `git+file://${copy}`,
};

async function appPage(cwd) {
  const app = spawn(join(cwd, "node_modules/.bin/sequela"), ["open", "--no-browser"], { cwd });
  try {
    const [address] = await once(app.stdout, "data");
    return await (await fetch(String(address).trim())).text();
  } finally {
    app.kill();
  }
}

it.each(Object.keys(SOURCES))(
  "installed from its %s, it runs the demo, the app and a typed program",
  async (source) => {
    const user = scratch.path(source);
    scratch.write(`${source}/package.json`, JSON.stringify({ type: "module" }));
    scratch.write(`${source}/main.ts`, PROGRAM);
    run(user, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", SOURCES[source]());
    expect(run(user, "npx", "sequela", "demo", "--patients", "3000")).toContain("This hospital is synthetic");
    expect(readFileSync(join(user, "sequela-demo/synthetic-hospital.html"), "utf8")).toMatch(/^<!doctype html>/i);
    expect(await appPage(user)).toContain("Drop your diagnosis records here");

    run(
      user,
      packageFile("node_modules/.bin/tsc"),
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "es2022",
      "main.ts",
    );
    const shares = JSON.parse(run(user, process.execPath, "main.js"));
    expect(shares.filter((share) => share > 0 && share <= 1)).toHaveLength(2);
  },
);
