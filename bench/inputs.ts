import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { writeSyntheticHospital } from "../src/api/synthetic.ts";
import { packageFile } from "../src/support/package-files.ts";
import { seededRandom, shuffledIndexes } from "../src/support/random.ts";
import { writeAtomically } from "../src/support/temporary.ts";
import { CACHE } from "./conda.ts";
import { publicFile } from "./harness.ts";
import { denseBaskets, longHistories, longTailLines, manyCodes } from "./shapes.ts";

/** Inputs are kept under a digest of their generators, so that a changed generator makes new ones. */
function inputFolder(): string {
  const generators = readdirSync(packageFile("src/synthetic")).map((name) => `src/synthetic/${name}`);
  const hash = createHash("sha256");
  for (const path of [...generators, "bench/shapes.ts"]) hash.update(readFileSync(packageFile(path)));
  return join(CACHE, "inputs", hash.digest("hex").slice(0, 12));
}

/** The path of an input that `make` writes the first time. */
export async function cachedInput(name: string, make: (path: string) => Promise<unknown>): Promise<string> {
  const folder = inputFolder();
  const path = join(folder, name);
  if (existsSync(path)) return path;
  console.error(`Making ${path}`);
  mkdirSync(folder, { recursive: true });
  await writeAtomically(path, make);
  return path;
}

function* inChunks(lines: Iterable<string>): Generator<string> {
  let chunk = "";
  for (const line of lines) {
    chunk += line;
    if (chunk.length < 1 << 16) continue;
    yield chunk;
    chunk = "";
  }
  yield chunk;
}

/** The synthetic hospital, with all its columns. */
export function hospitalFile(rows: number): Promise<string> {
  return cachedInput(`hospital-${rows}.csv`, (path) => writeSyntheticHospital(path, { rows }));
}

/** `patient_id,code` with thousands of full codes. */
export function longTailFile(rows: number): Promise<string> {
  return cachedInput(`long-tail-${rows}.csv`, (path) => writeFile(path, inChunks(longTailLines(rows))));
}

export const SHAPES = ["hospital", "long-histories", "many-codes", "shuffled", "dense"] as const;

/** The synthetic hospital's columns, in a shape that nothing was tuned to. Read "many-codes" with `--group code`. */
export function shapeFile(shape: (typeof SHAPES)[number], rows: number): Promise<string> {
  if (shape === "hospital") return hospitalFile(rows);
  return cachedInput(`${shape}-${rows}.csv`, async (path) => {
    if (shape !== "shuffled") {
      const patients = { "long-histories": longHistories, "many-codes": manyCodes, dense: denseBaskets }[shape];
      return writeSyntheticHospital(path, { rows }, patients);
    }
    const [header, ...lines] = readFileSync(await hospitalFile(rows), "latin1").split(/(?<=\n)/);
    const shuffled = Array.from(shuffledIndexes(lines.length, seededRandom(1)), (line) => lines[line]);
    return writeFile(path, inChunks([header, ...shuffled]));
  });
}

/** A gzipped file of the public data, unpacked, or nothing without SEQUELA_DATA. */
export async function unpackedFile(path: string): Promise<string | undefined> {
  const source = publicFile(`${path}.gz`);
  return source && cachedInput(path.replace("/", "-"), (copy) => writeFile(copy, gunzipSync(readFileSync(source))));
}

/** NHDS as `patient_id,code`, the form that every peer can read, or nothing without SEQUELA_DATA. */
export async function nhdsFile(items: "codes" | "categories"): Promise<string | undefined> {
  const source = publicFile("nhds-2010/nhds2010.csv.gz");
  if (!source) return undefined;
  return cachedInput(`nhds-${items}.csv`, (path) => {
    const table = gunzipSync(readFileSync(source)).toString().replaceAll('"', "").trim();
    const [header, ...stays] = table.split(/\r?\n/).map((line) => line.split(","));
    const lines = stays.flatMap((cells, stay) =>
      cells
        .filter((cell, column) => /^dx\d+$/.test(header[column]) && /\d/.test(cell))
        .map((cell) => cell.replaceAll("-", ""))
        .map((code) => `${stay + 1},${items === "codes" ? code : code.slice(0, code[0] === "E" ? 4 : 3)}\n`),
    );
    return writeFile(path, inChunks(["patient_id,code\n", ...lines]));
  });
}
