import { createHash } from "node:crypto";
import { open, readFile, stat, writeFile } from "node:fs/promises";
import { SequelaError } from "../support/errors.ts";
import { writeAtomically } from "../support/temporary.ts";
import { MIGRATIONS } from "./migrations.ts";
import type { Model } from "./model.ts";
import { pack, unpack } from "./pack.ts";

/** A model file is these 8 bytes, its format version in 8 more, the SHA-256 of the rest, and the packed model. */
const MAGIC = Buffer.from("SEQUELA\0");
const FORMAT_VERSION = MIGRATIONS.length + 1;
const VERSION_AT = 8;
const CHECKSUM_AT = 16;
const MODEL_AT = 48;
const PARTS = [
  "provenance",
  "coding",
  "diseases",
  "profiles",
  "weights",
  "rules",
  "ruleOptions",
  "links",
  "predictor",
] as const;

const checksumOf = (bytes: Uint8Array): Buffer => createHash("sha256").update(bytes).digest();
const startsAsModel = (bytes: Buffer): boolean => bytes.subarray(0, MAGIC.length).equals(MAGIC);

/** Writes a model whole or not at all. */
export function saveModel(model: Model, path: string): Promise<void> {
  const packed = pack(model);
  const version = Buffer.alloc(CHECKSUM_AT - VERSION_AT);
  version.writeBigUInt64LE(BigInt(FORMAT_VERSION));
  return writeAtomically(path, (draft) => writeFile(draft, [MAGIC, version, checksumOf(packed), packed]));
}

/** Whether the path is a file that begins as a model does. */
export async function isModelFile(path: string): Promise<boolean> {
  if (!(await stat(path).catch(() => undefined))?.isFile()) return false;
  const file = await open(path);
  try {
    return startsAsModel((await file.read(Buffer.alloc(MAGIC.length), 0, MAGIC.length)).buffer);
  } finally {
    await file.close();
  }
}

/** Reads a model, refusing one that is damaged or was written in a newer format. */
export async function loadModel(path: string): Promise<Model> {
  if (!(await isModelFile(path))) {
    const exists = await stat(path).catch(() => undefined);
    const problem = exists ? `${path} is not a Sequela model` : `There is no file ${path}`;
    throw new SequelaError(`${problem}. \`sequela fit\` makes one.`);
  }
  const bytes = await readFile(path);
  const damaged = new SequelaError(`The model ${path} is damaged or incomplete. Copy it again, or fit it anew.`);
  if (bytes.length < MODEL_AT) throw damaged;
  const version = bytes.readBigUInt64LE(VERSION_AT);
  if (version > FORMAT_VERSION && version < 2 ** 16) {
    throw new SequelaError(
      `The model ${path} has format ${version}, and this Sequela reads up to ${FORMAT_VERSION}. Upgrade Sequela to open it.`,
    );
  }
  const packed = bytes.subarray(MODEL_AT);
  if (version < 1 || version > FORMAT_VERSION || !checksumOf(packed).equals(bytes.subarray(CHECKSUM_AT, MODEL_AT)))
    throw damaged;
  try {
    const model = unpack(packed) as Model;
    if (PARTS.every((part) => model[part] instanceof Object)) {
      return MIGRATIONS.slice(Number(version) - 1).reduce((earlier, migrate) => migrate(earlier), model);
    }
  } catch {}
  throw damaged;
}
