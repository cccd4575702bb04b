import { formatRatio, formatTiming, printTable, type Row, scratch, sequela, timeCommand, wanted } from "../harness.ts";
import { hospitalFile, longTailFile } from "../inputs.ts";
import { sparkArguments, startSparkCluster } from "../spark-cluster.ts";

export const onlyWhenNamed = true;

const MILLIONS = [1, 10, 100];
/** The same share of the patients at every size. */
const SUPPORT = ["--min-support", "0.1%"];

interface Job {
  input(rows: number): Promise<string>;
  args: string[];
}

const mining = ["mine", ...SUPPORT, "-o", scratch("rules.csv")];
const TWO_COLUMNS: Job = { input: longTailFile, args: [...mining, "--group", "code"] };
const JOBS: Record<string, Job> = {
  mine: { input: hospitalFile, args: mining },
  links: { input: hospitalFile, args: ["links", "-o", scratch("links.csv")] },
  study: { input: hospitalFile, args: ["study", "--exposure", "E11", "--outcome", "N18", "-o", scratch("study.json")] },
  fit: { input: hospitalFile, args: ["fit", ...SUPPORT, "-o", scratch("model.sequela")] },
};
const ON_SPARK = "mine, two columns, on Spark";

function sizesOf(name: string): number[] {
  return MILLIONS.filter((millions) => wanted(`${name} ${millions}M`));
}

async function measure(name: string, { input, args }: Job): Promise<Row> {
  const row: Row = { Command: name };
  const seconds = new Map<number, number>();
  for (const millions of sizesOf(name)) {
    const timing = await timeCommand(sequela(...args, await input(millions * 1e6)), 1);
    console.error(`${name}, ${millions}M rows: ${formatTiming(timing)}`);
    row[`${millions}M rows`] = formatTiming(timing);
    seconds.set(millions, timing.seconds);
  }
  const [usual, tenfold] = [seconds.get(10), seconds.get(100)];
  return { ...row, "10M to 100M": usual && tenfold && formatRatio(tenfold / usual) };
}

/** `--only` is matched against "JOB MILLIONSM", such as "links 10M". The largest inputs take 7 GB of disk. */
export async function run(): Promise<void> {
  const rows: Row[] = [];
  for (const [name, job] of Object.entries(JOBS)) if (sizesOf(name).length > 0) rows.push(await measure(name, job));
  if (sizesOf(ON_SPARK).length > 0) {
    await using cluster = await startSparkCluster("2g");
    rows.push(await measure(ON_SPARK, { ...TWO_COLUMNS, args: [...TWO_COLUMNS.args, ...sparkArguments(cluster)] }));
  }
  printTable("Time and peak memory by size", rows);
}
