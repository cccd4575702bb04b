import { writeSyntheticHospital } from "../../src/api/synthetic.ts";
import { seededRandom } from "../../src/support/random.ts";
import { type SyntheticPatient, syntheticPatients } from "../../src/synthetic/patients.ts";
import { formatTiming, printTable, publicFile, type Row, scratch, sequela, timeInTurn, wanted } from "../harness.ts";
import { cachedInput, shapeFile } from "../inputs.ts";
import { rareCode } from "../shapes.ts";

const PUBLISHED_ROWS = 253_271;

/** As in the publication: nearly all stays, so that cleaning leaves most rows, and about 6,700 full codes. */
function* inpatients(seed: number): Generator<SyntheticPatient> {
  const random = seededRandom(seed + 1);
  for (const patient of syntheticPatients(seed)) {
    for (const visit of patient.visits) {
      if (visit.setting !== "inpatient" && random() < 0.95)
        Object.assign(visit, { setting: "inpatient", outcome: "cured" });
      visit.codes = visit.codes.map((code) => (random() < 0.08 ? rareCode(code, 50, random) : code));
    }
    yield patient;
  }
}

function publishedSize(rows: number): Promise<string> {
  return cachedInput(`inpatients-${rows}.csv`, (path) => writeSyntheticHospital(path, { rows }, inpatients));
}

const AS_PUBLISHED = ["--group", "code", "--cohort", "strict"];

interface Job {
  input: () => Promise<string> | string | undefined;
  options: string[];
  /** With weights and without. By default each is chosen. */
  thresholds?: [string[], string[]];
}

const JOBS: Record<string, Job> = {
  // These give a few more than the published 83,029 rules.
  "The published size: 253,271 rows, cleaned": {
    input: () => publishedSize(PUBLISHED_ROWS),
    options: AS_PUBLISHED,
    thresholds: [
      ["--min-weighted-count", "4"],
      ["--min-count", "9"],
    ],
  },
  "Ten times that": { input: () => publishedSize(10 * PUBLISHED_ROWS), options: AS_PUBLISHED },
  "50,000 full codes": { input: () => shapeFile("many-codes", 355_000), options: ["--group", "code"] },
  "NHDS categories": { input: () => publicFile("nhds-2010/nhds2010.csv.gz"), options: [] },
};

export async function run(): Promise<void> {
  const rows: Row[] = [];
  for (const [name, job] of Object.entries(JOBS)) {
    const input = wanted(name) && (await job.input());
    if (!input) continue;
    const columns = "antecedent,consequent,count,confidence,lift";
    const mine = ["mine", input, ...job.options, "--columns", columns];
    const [weighted, plain] = job.thresholds ?? [[], []];
    const [learned, unweighted, assessed] = await timeInTurn([
      sequela(...mine, ...weighted, "-o", scratch("learned.csv")),
      sequela(...mine, ...plain, "--weights", "none", "-o", scratch("unweighted.csv")),
      sequela("weights", input, ...job.options, "-o", scratch("weights.csv")),
    ]);
    rows.push({
      Input: name,
      Rules: /Wrote ([\d,]+)/.exec(learned.stderr)?.[1],
      "`mine`, learned weights": formatTiming(learned),
      "`mine --weights none`": formatTiming(unweighted),
      "`weights`, with trial and cross-validation": formatTiming(assessed),
    });
  }
  printTable("Weights, whole process", rows);
}
