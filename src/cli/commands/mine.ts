import type { Command } from "commander";
import { type MineOptions, mine } from "../../api/mine.ts";
import { counted } from "../../support/wording.ts";
import { emit } from "../emit.ts";
import { addCohortOptions } from "../options/cohort.ts";
import { addMiningOptions } from "../options/mining.ts";
import { addOutputOptions, isForPeople, type OutputOptions } from "../options/output.ts";
import { addSparkOptions } from "../options/spark.ts";
import { toList, toNumber } from "../options/values.ts";
import { addWeightOptions } from "../options/weights.ts";
import { notify, terminalTask } from "../terminal.ts";
import { rulesText } from "../views/rules.ts";

const RULES_SHOWN = 20;
const PAIRS_SHOWN = 100;

async function run(inputs: string[], given: MineOptions & OutputOptions): Promise<void> {
  const show = isForPeople(given) ? (given.show ?? (given.pairs ? PAIRS_SHOWN : RULES_SHOWN)) : undefined;
  const options = { ...given, show, ...terminalTask() };
  const result = await mine(inputs, options);
  await emit(given, { table: result.table, text: () => rulesText(result, options) });
  if (given.output === undefined) return;
  notify(`Wrote ${counted(result.total, given.pairs ? "pair" : "rule")} to ${given.output}.`);
}

export function define(command: Command): void {
  command
    .description("Find association rules")
    .argument("<input...>", "files or folders of diagnoses; - for standard input");
  addMiningOptions(command)
    .optionsGroup("Pairs and strata:")
    .option("--pairs", "list pairs by expected count, to find negative associations too")
    .option("--min-expected <n>", "with --pairs: least count expected by chance (default 5)")
    .option("--by <column>", "rules for each sex, age band or value of a column, side by side")
    .option("--age-bands <ages>", "with --by age: where bands begin (default 18,45,65,80)", (text) =>
      toList(text).map(toNumber),
    );
  addOutputOptions(command)
    .option("--columns <a,b,…>", "the columns to compute and write", toList)
    .option("--statistics", "add odds and risk ratios, chi-square, p, q, phi, leverage and conviction")
    .option("--adjust", "add the odds ratio adjusted for age and sex")
    .option("--sort <column>", "such as lift, or lift:asc")
    .option("--show <n>", `rules in the table on screen (default ${RULES_SHOWN})`, toNumber);
  addSparkOptions(addCohortOptions(addWeightOptions(command))).action(run);
}
