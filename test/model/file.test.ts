import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { fit, loadModel, SequelaError, saveModel, syntheticRecords } from "../../src/index.ts";
import { seededRandom } from "../../src/support/random.ts";
import { scratchFolder } from "../support/files.ts";

const scratch = scratchFolder();
const records = syntheticRecords({ patients: 600 }).map((record) => ({
  ...record,
  patient_id: `mrn-${record.patient_id}`,
  visit_id: `stay-${record.visit_id}`,
}));
const path = scratch.path("hospital.sequela");
let bytes: Buffer;

beforeAll(async () => {
  await saveModel(await fit(records, { minCount: 15 }), path);
  bytes = readFileSync(path);
});

const open = (content: Uint8Array) => loadModel(scratch.write("changed.sequela", content));

describe("a model file", () => {
  it("says how it was made, and holds no id", async () => {
    const { provenance } = await loadModel(path);
    expect(provenance).toMatchObject({ options: { minCount: 15 }, cohort: { patients: 600 } });
    expect(provenance.sequelaVersion).toMatch(/^\d+\.\d+\.\d+/);
    expect(bytes.includes("mrn-P") || bytes.includes("stay-V")).toBe(false);
  });

  it("has the same bytes whatever the threads, and after it is opened and saved", async () => {
    await saveModel(await fit(records, { minCount: 15, threads: 1 }), scratch.path("again.sequela"));
    await saveModel(await loadModel(path), scratch.path("copy.sequela"));
    for (const name of ["again", "copy"])
      expect(readFileSync(scratch.path(`${name}.sequela`)).equals(bytes)).toBe(true);
  });

  it("of a newer format asks for an upgrade", async () => {
    await expect(open(Buffer.from(bytes).fill(99, 8, 9))).rejects.toThrow(/format 99.*Upgrade Sequela/);
  });

  it("that is cut short or has any byte changed is refused with a message", async () => {
    const random = seededRandom(1);
    for (let i = 0; i < 120; i++) {
      const at = Math.floor(bytes.length * random() ** 6);
      const changed = Buffer.from(bytes);
      changed[at] ^= 1 + Math.floor(255 * random());
      await expect(open(i % 2 ? changed : bytes.subarray(0, at))).rejects.toThrow(SequelaError);
    }
  });

  it.each(["", "null", "[]", "{}", '{"rules":{"$array":"Int32Array","offset":0,"length":2000000000}}'])(
    "whose checksum is right for contents that are no model (%s) is refused too",
    async (json) => {
      const packed = Buffer.alloc(8 * Math.ceil((4 + json.length) / 8));
      packed.write(json, packed.writeUInt32LE(json.length));
      const checksum = createHash("sha256").update(packed).digest();
      await expect(open(Buffer.concat([bytes.subarray(0, 16), checksum, packed]))).rejects.toThrow(/damaged/);
    },
  );
});
