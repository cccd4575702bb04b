import { loadCohort } from "../../src/api/load-cohort.ts";
import { MINING_OPTIONS } from "../../src/mining/options.ts";
import { parseOptions } from "../../src/options/parse.ts";
import { MEASURES, type MeasureName, measureAll } from "../../src/rules/measures.ts";
import { mineCohort } from "../../src/rules/mine-cohort.ts";
import { pruneRules } from "../../src/rules/prune.ts";
import { digestRules } from "../digest.ts";
import {
  formatRatio,
  formatSeconds,
  formatTiming,
  printTable,
  runCommand,
  scratch,
  sequela,
  timeCall,
  timeInTurn,
} from "../harness.ts";
import { nhdsFile } from "../inputs.ts";
import { arulesMining, sequelaMining } from "../peers.ts";

export async function run(): Promise<void> {
  const input = await nhdsFile("codes");
  if (!input) return;
  const job = { input, count: 15, confidence: 0.1 };
  const { rules } = await mineCohort(
    await loadCohort(input, { group: "code" }),
    undefined,
    parseOptions("mine", MINING_OPTIONS, { minCount: job.count }),
  );
  // One run each, so that neither is timed warm.
  const { seconds } = await timeCall(() => pruneRules({ ...rules }, "redundant"), 1);
  const measures = Object.keys(MEASURES) as MeasureName[];
  const statistics = await timeCall(() => measures.map((name) => measureAll(rules, name)), 1);
  const peerSeconds = Number((await runCommand([...arulesMining(job, scratch("arules.csv")), "prune"])).stdout);
  await runCommand([...sequelaMining(job, scratch("sequela.csv")), "--prune", "redundant"]);
  const [ours, theirs] = [digestRules(scratch("sequela.csv")), digestRules(scratch("arules.csv"))];
  if (ours.sha256 !== theirs.sha256) process.exitCode = 1;
  printTable("Pruning the redundant rules of NHDS, that step alone", [
    {
      Rules: rules.counts.length,
      Kept: ours.rules,
      Sequela: formatSeconds(seconds),
      "arules' is.redundant": formatSeconds(peerSeconds),
      Speed: formatRatio(peerSeconds / seconds),
      "Same rules": ours.sha256 === theirs.sha256 ? "yes" : `NO: arules keeps ${theirs.rules}`,
    },
  ]);
  const columns = "antecedent,consequent,count,confidence,lift";
  const mine = ["mine", input, "--group", "code", "--weights", "none", "--min-count", job.count];
  const [plain, full] = await timeInTurn(
    [columns, `antecedent,consequent,${measures}`].map((each) =>
      sequela(...mine, "--columns", each, "-o", scratch("rules.csv")),
    ),
  );
  printTable("Every statistic of the same rules", [
    {
      "Computing them": formatSeconds(statistics.seconds),
      "Whole process, without them": formatTiming(plain),
      "Whole process, writing them all": formatTiming(full),
    },
  ]);
}
