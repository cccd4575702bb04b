import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { condaEnvironment } from "../../bench/conda.ts";

/** The numbers that an R script prints, given `rows` as its data frame `d` and the package survival. */
export function numbersFromR(script: string, rows: object[]): number[] {
  const input = [Object.keys(rows[0]), ...rows.map(Object.values)].join("\n");
  const whole = `suppressMessages(library(survival)); d <- read.csv(file("stdin")); options(digits = 15); ${script}`;
  const printed = execFileSync(join(condaEnvironment("survival"), "bin/Rscript"), ["-e", whole], {
    input,
    encoding: "utf8",
  });
  return printed.trim().split(/\s+/).map(Number);
}
