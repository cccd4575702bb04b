import { globSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

const INPUT = ["source", "values", "columns", "files", "scan", "formats"].map((folder) => `src/input/${folder}`);

/** The flow of docs/architecture.md. A folder may import only from those before it. */
const FLOW = [
  ...["support", "options", "statistics", "duckdb", "output", "codes", "fhir", "cohort"].map(
    (folder) => `src/${folder}`,
  ),
  ...INPUT,
  ...["input", "cleaning", "warehouse", "synthetic", "links", "weights", "mining", "rules", "comorbidity", "study"].map(
    (folder) => `src/${folder}`,
  ),
  ...["prediction", "evaluation", "model", "publish", "spark", "server", "api", "app", "cli"].map(
    (folder) => `src/${folder}`,
  ),
  "src",
  "web",
];

/** Each subfolder of input/ has a place of its own. Other subfolders share their parent's. */
function folderOf(path) {
  const depth = path.startsWith("web/") ? 1 : path.startsWith("src/input/") ? 3 : 2;
  return posix.dirname(path).split("/").slice(0, depth).join("/");
}

const files = globSync("{src,web}/**/*.{ts,tsx}").map((path) => path.replaceAll("\\", "/"));

test("every folder has a place in the flow", () => {
  expect(new Set(files.map(folderOf))).toEqual(new Set(FLOW));
});

test("no import points against the flow", () => {
  const imports = files.flatMap((from) =>
    Array.from(readFileSync(from, "utf8").matchAll(/"(\.\.?\/[^"]+\.tsx?)"/g), ([, to]) => [
      from,
      posix.join(from, "..", to),
    ]),
  );
  expect(imports.length).toBeGreaterThan(files.length);
  expect(imports.filter(([from, to]) => FLOW.indexOf(folderOf(to)) > FLOW.indexOf(folderOf(from)))).toEqual([]);
});
