import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { loadModel } from "../../src/index.ts";
import { sequela } from "../support/command.ts";
import { scratchFolder } from "../support/files.ts";

const scratch = scratchFolder();

it("the demo says that it is synthetic, names diseases, and ends with its report", async () => {
  const { status, stdout } = sequela(["demo", "-o", scratch.path("tour"), "--patients", "1500"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^This hospital is synthetic: 1,500 invented patients/);
  expect(stdout).toMatch(/N18 +Chronic kidney disease/);
  expect(stdout.trim()).toMatch(/file:\/\/.*synthetic-hospital\.html$/);
  const [, total, command] = /most striking of ([\d,]+) rules\n +\$ sequela (.*)/.exec(stdout);
  expect(sequela(command.split(" ")).stdout).toContain(`\n${total} rules among`);
  expect(readdirSync(scratch.path("tour"))).toHaveLength(3);
  expect((await loadModel(scratch.path("tour/synthetic-hospital.sequela"))).provenance.synthetic).toBe(true);
});
