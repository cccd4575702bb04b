import { loadCohort } from "../../src/api/load-cohort.ts";
import { type MethodOptions, predict } from "../../src/api/predict.ts";
import { patientCount } from "../../src/cohort/cohort.ts";
import { loadModel } from "../../src/model/file.ts";
import { HistoryReader } from "../../src/prediction/recorded-histories.ts";
import { withCommas } from "../../src/support/wording.ts";
import {
  formatSeconds,
  formatTiming,
  printTable,
  publicFile,
  type Row,
  scratch,
  sequela,
  timeCall,
  timeCommand,
  wanted,
} from "../harness.ts";
import { hospitalFile, longTailFile, shapeFile } from "../inputs.ts";

interface Job {
  train: () => Promise<string | undefined>;
  /** Default: the patients that it was fitted to. */
  queries?: string;
  options?: string[];
}

const MOST_HISTORIES = 20_000;

function frozen(folder: string, task: string): Job {
  return {
    train: async () => publicFile(`${folder}/split/train.csv.gz`),
    queries: publicFile(`${folder}/split/${task}.queries.csv.gz`),
  };
}

const JOBS: Record<string, Job> = {
  NHDS: frozen("nhds-2010", "first-three"),
  "diabetes-130": frozen("diabetes-130", "next-visit"),
  MEPS: frozen("meps-icd9", "next-visit"),
  "Published size, 254,000 rows": { train: () => longTailFile(254_000), options: ["--group", "code"] },
  "Synthetic hospital, 1M rows": { train: () => hospitalFile(1e6) },
  "Long histories, 1M rows": { train: () => shapeFile("long-histories", 1e6) },
  "Many codes, 1M rows": { train: () => shapeFile("many-codes", 1e6), options: ["--group", "code"] },
};

async function measure(train: string, { queries = train, options = [] }: Job): Promise<Row> {
  const path = scratch("model.sequela");
  const fitting = await timeCommand(sequela("fit", train, ...options, "-o", path), 1);
  const model = await loadModel(path);
  const cohort = await loadCohort(queries, { coding: model.coding });
  const patients = patientCount(cohort);
  const histories = Array.from({ length: Math.min(patients, MOST_HISTORIES) }, (_, each) =>
    new HistoryReader(cohort, false).wholeHistoryOf(each),
  );
  const inLibrary = async (how: MethodOptions): Promise<string> => {
    const { seconds } = await timeCall(async () => {
      for (const history of histories) await predict(model, history, how);
    });
    return formatSeconds(seconds / histories.length);
  };
  const one = await timeCommand(sequela("predict", path, model.predictor.codes[0]));
  const file = await timeCommand(sequela("predict", path, "--input", queries, "-o", scratch("predictions.csv")));
  return {
    fit: formatTiming(fitting),
    "predict CODE": formatSeconds(one.seconds),
    "--input, patients a second": `${withCommas(Math.round(patients / file.seconds))} (of ${withCommas(patients)})`,
    "Library, explained": await inLibrary({}),
    "Library, back-off": await inLibrary({ method: "backoff" }),
  };
}

export async function run(): Promise<void> {
  const rows: Row[] = [];
  for (const [name, job] of Object.entries(JOBS)) {
    const train = wanted(name) && (await job.train());
    if (train) rows.push({ Input: name, ...(await measure(train, job)) });
  }
  printTable("Prediction: commands as whole processes, and one call of the library", rows);
}
