import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { writeSyntheticHospital } from "../../src/index.ts";
import { packageFile } from "../../src/support/package-files.ts";
import { sequela } from "../support/command.ts";
import { scratchFolder } from "../support/files.ts";

const { path, write } = scratchFolder();
const hospital = path("hospital.csv");
const modeOf = (name) => statSync(path(name)).mode & 0o777;
beforeAll(() => writeSyntheticHospital(hospital, { patients: 200 }));

test.skipIf(process.platform === "win32")(
  "files with ids or exact counts are their owner's, and a report is not",
  () => {
    chmodSync(write("rules.csv", "old"), 0o644);
    chmodSync(write("team.csv", "old"), 0o640);
    sequela(["fit", hospital, "-o", path("m.sequela")]);
    sequela(["predict", path("m.sequela"), "--input", hospital, "-o", path("risks.parquet")]);
    for (const name of ["rules.csv", "team.csv"]) sequela(["mine", hospital, "-o", path(name)]);
    sequela(["report", path("m.sequela"), "-o", path("report.html")]);
    expect(["m.sequela", "risks.parquet", "rules.csv", "team.csv"].map(modeOf)).toEqual([0o600, 0o600, 0o600, 0o640]);
    expect(modeOf("report.html")).toBe(statSync(write("any.txt", "")).mode & 0o777);
  },
);

test("a later run clears the folders and drafts of a killed one, and not those of one that runs", async () => {
  const folder = path("temporary");
  mkdirSync(folder);
  const env = { TMPDIR: folder };
  const program = `import { privateFolder, writeAtomically } from ${JSON.stringify(packageFile("src/support/temporary.ts"))};
    privateFolder();
    await writeAtomically(process.env.TMPDIR + "/out.csv", () => new Promise(() => setInterval(console.log, 50)));`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", program], { env });
  onTestFinished(() => void child.kill("SIGKILL"));
  await once(child.stdout, "data");
  const runAnother = () => sequela(["mine", hospital, "-o", `${folder}/rules.csv`], { env });
  runAnother();
  expect(readdirSync(folder)).toHaveLength(3);
  child.kill("SIGKILL");
  await once(child, "exit");
  runAnother();
  expect(readdirSync(folder)).toEqual(["rules.csv"]);
});
