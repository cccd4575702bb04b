import { expect, test } from "vitest";
import { sequela } from "../support/command.ts";
import { scratchFolder } from "../support/files.ts";

const { write } = scratchFolder();
const TABLE =
  "who,date,sex,c1,c2,cost\n1,2020-01-15,F,I10,E11.9,5\n1,2020-03-01,F,E11.9,E11.2,5\n2,,M,J44,?,5\n3,2020-01-01,M,?,,5\n";
const MAP = ["--map", "patient_id=who,code=c1,c2"];

test("inspect accounts for every row, from standard input too", () => {
  const { stdout } = sequela(["inspect", "-", ...MAP, "--format", "json"], { input: TABLE });
  expect(JSON.parse(stdout)).toMatchObject({
    ...{ rows: 4, patients: 1, visits: 2, codes: 2, excluded: { "no code": 1, "no date": 1 } },
    tables: [{ name: "standard input", roles: { code: ["c1", "c2"] }, unused: ["cost"] }],
    period: ["2020-01-15", "2020-03-01"],
  });
});

test("inspect tells people how the file was understood", () => {
  const { stdout } = sequela(["inspect", write("stays.csv", TABLE), ...MAP]);
  expect(stdout).toMatch(/patient_id +who/);
  expect(stdout).toMatch(/6 +read\n +1 +excluded: no code\n +1 +excluded: no date\n +4 +kept/);
  expect(stdout).toContain("ICD-10, by category");
});
