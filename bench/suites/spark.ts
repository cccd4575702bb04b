import { readdirSync } from "node:fs";
import { join } from "node:path";
import { packageFile } from "../../src/support/package-files.ts";
import { digestRules } from "../digest.ts";
import { formatRatio, formatSeconds, printTable, type Row, scratch, timeInTurn } from "../harness.ts";
import { miningJobs } from "../mining-jobs.ts";
import { type MiningJob, sequelaMining } from "../peers.ts";
import { SETTINGS } from "../settings.ts";
import { type SparkCluster, sparkArguments, startSparkCluster } from "../spark-cluster.ts";

export const onlyWhenNamed = true;

async function compare(name: string, job: MiningJob, cluster: SparkCluster): Promise<Row> {
  const [local, ours, theirs] = [scratch("local.csv"), scratch("spark.csv"), scratch("fpgrowth")];
  const fpGrowth = [
    ...[join(cluster.home, "bin", "spark-submit"), "--master", cluster.master],
    ...cluster.settings.flatMap((setting) => ["--conf", setting]),
    ...[packageFile("bench/peers/fpgrowth.py"), job.input, theirs, `${job.count}`, `${job.confidence}`],
  ];
  const hasPeer = SETTINGS.peers && !job.weights;
  const commands = [sequelaMining(job, local), [...sequelaMining(job, ours), ...sparkArguments(cluster)]];
  const [onOne, onSpark, peer] = await timeInTurn(hasPeer ? [...commands, fpGrowth] : commands, 1);
  const digests = [digestRules(local), digestRules(ours)];
  if (hasPeer) {
    const parts = readdirSync(theirs).filter((file) => file.endsWith(".csv"));
    digests.push(digestRules(...parts.map((file) => join(theirs, file))));
  }
  const agree = digests.every(({ sha256 }) => sha256 === digests[0].sha256);
  if (!agree) process.exitCode = 1;
  return {
    Input: name,
    Rules: digests[0].rules,
    "Sequela on one machine": formatSeconds(onOne.seconds),
    "Sequela on Spark": formatSeconds(onSpark.seconds),
    "Spark's FPGrowth": peer && formatSeconds(peer.seconds),
    "Speed against FPGrowth": peer && formatRatio(peer.seconds / onSpark.seconds),
    "Same rules": agree ? "yes" : `NO: ${digests.map(({ rules }) => rules).join(", ")}`,
  };
}

export async function run(): Promise<void> {
  const rows: Row[] = [];
  await using cluster = await startSparkCluster("4g");
  for await (const [name, job] of miningJobs(/NHDS|10M/)) rows.push(await compare(name, job, cluster));
  printTable("Mining on Spark with two executors of one core, whole process, CSV to CSV", rows);
}
