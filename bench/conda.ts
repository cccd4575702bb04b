import { spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** Peers and generated inputs are kept here between runs. */
export const CACHE = join(homedir(), ".cache", "sequela");

const ENVIRONMENTS = {
  // pyfim 6.30 is broken.
  pyfim: ["python=3.9", "pyfim=6.28"],
  arules: ["r-arules=1.7.14", "r-data.table"],
  spark: ["pyspark=4.1.2", "openjdk=17"],
  time: ["time"],
  comorbidity: ["r-comorbidity=1.1.0"],
  sklearn: ["scikit-learn"],
  survival: ["r-survival"],
};

/** The folder of a conda-forge environment, which is installed the first time that it is asked for. */
export function condaEnvironment(name: keyof typeof ENVIRONMENTS): string {
  const folder = join(CACHE, name);
  const finished = join(folder, "installed");
  if (existsSync(finished)) return folder;
  const packages = ENVIRONMENTS[name];
  console.error(`Installing ${packages.join(" and ")} in ${folder}`);
  const install = ["create", "--yes", "--quiet", "--prefix", folder, "--channel", "conda-forge", ...packages];
  const { status, error } = spawnSync("micromamba", install, { stdio: ["ignore", 2, 2] });
  if (status !== 0)
    throw new Error(`micromamba, which must be on the PATH, could not install ${name}.`, { cause: error });
  writeFileSync(finished, "");
  return folder;
}
