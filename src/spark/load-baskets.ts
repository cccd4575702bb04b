import { codingFor } from "../cleaning/build-cohort.ts";
import { noticesOnCodes } from "../cleaning/code-decisions.ts";
import { finishReading, grouperFor, reportExclusions } from "../cleaning/read-cohort.ts";
import { tablesForItems } from "../codes/grouping.ts";
import { selectCodes } from "../codes/selection.ts";
import { isGrouped } from "../codes/vocabulary.ts";
import { checkCleaningColumns } from "../input/cleaning-columns.ts";
import { checkMap, findLayout } from "../input/columns/layout.ts";
import { needsSample, planColumns } from "../input/columns/plan.ts";
import { neededColumns } from "../input/read-records.ts";
import { columnsOfLayout, type Layout } from "../input/source/roles.ts";
import { TASK_OPTIONS } from "../options/common.ts";
import { SequelaError } from "../support/errors.ts";
import { firstFew } from "../support/wording.ts";
import { partitionKeys, unpackWording } from "./blocks.ts";
import type { BasketJob, BasketReport } from "./executor/make-baskets.ts";
import { openInput, type SparkInput } from "./input.ts";
import { SPARK_OPTIONS, type SparkOptions } from "./options.ts";
import type { SparkSession } from "./session.ts";
import { blocksIn, type StageRunner, shuffled } from "./stage-runner.ts";
import { agree, type Survey, SurveyTotal } from "./survey.ts";
import { addPartitions, sumOf, type Totals } from "./totals.ts";

type Options = BasketJob["options"] & SparkOptions;

/** The table on the executors in which each block holds the baskets of one partition of the patients. */
export const BASKETS = "baskets";

/** Of text. The most fits a Node process of a few hundred megabytes; less than the least is not worth a task. */
const PARTITION_BYTES = { least: 16_000, most: 100_000_000 };
const MOST_BASKETS = 2 ** 31 - 2;

async function layoutOf({ columns, sample }: SparkInput, name: string, options: Options): Promise<Layout> {
  checkMap(options.map ?? {}, columns);
  const map = needsSample(columns, options) ? planColumns(name, await sample(), options) : options.map;
  if (options.indicators || (Array.isArray(map?.date) && map.date.length > 1)) {
    throw new SequelaError(
      "Spark reads one date a row, and codes for values. Reshape the table to one diagnosis a row.",
    );
  }
  const found = findLayout(columns, { ...options, map });
  if (!found) {
    throw new SequelaError(
      (option) =>
        `Found no column of diagnosis codes in ${name}, among ${firstFew(columns, 30)}. Name it with ${option({ map: { code: "COLUMN" } })}.`,
    );
  }
  const { visit, diagnoses } = neededColumns(found, options);
  checkCleaningColumns(visit, diagnoses.length > 1, options);
  return { visit, diagnoses: diagnoses.map(({ present_on_admission: _unused, ...roles }) => roles) };
}

/** Without what concerns the driver alone. Spark's settings may hold passwords. */
function forExecutors(options: Options): Options {
  const own = [...Object.keys({ ...TASK_OPTIONS, ...SPARK_OPTIONS }), "memoryLimit", "given"];
  return Object.fromEntries(Object.entries(options).filter(([key]) => !own.includes(key))) as Options;
}

/** Reads, cleans and filters the input on the executors, leaving the table BASKETS there. */
export async function loadBaskets(
  spark: SparkSession,
  stages: StageRunner,
  paths: readonly string[],
  given: Options,
): Promise<Totals> {
  const name = firstFew(paths, 3);
  const grouper = await grouperFor(given);
  const input = await openInput(spark, paths);
  const layout = await layoutOf(input, name, given);
  const options = { ...forExecutors(given), grouper: grouper?.pairs, layout };
  const columns = columnsOfLayout(layout);
  const toFillCores = Math.min(await spark.cores(), input.bytes / PARTITION_BYTES.least);
  const keys = partitionKeys(Math.ceil(Math.max(toFillCores, input.bytes / PARTITION_BYTES.most)));

  const { query, ...lines } = input.lines(columns);
  const routing = await stages.transform("route", { ...lines, layout, keys, options }, query);
  const surveys = new SurveyTotal();
  for (const part of await stages.run<Survey>("Reading", routing, "routed")) surveys.add(part);
  const survey = surveys.sum();
  const agreement = agree(survey, layout, { ...options, onNotice: given.onNotice });
  for (const notice of noticesOnCodes(agreement.decisions.codes)) given.onNotice?.(notice);
  checkCleaningColumns(agreement.layout.visit, layout.diagnoses.length > 1, options);

  const coding = codingFor(agreement.decisions.codes.system, options);
  const tables = coding.isConverted || coding.defined || isGrouped(coding) ? tablesForItems(coding) : undefined;
  const rows = shuffled(blocksIn("routed"), keys.length);
  const cleaning = await stages.transform("baskets", { ...agreement, columns, options, tables }, rows);
  const reports = [...(await stages.run<BasketReport>("Cleaning", cleaning, BASKETS))];
  if (sumOf(reports, ({ rowsReceived }) => rowsReceived) !== survey.rows) {
    throw new SequelaError("The input's files changed while Spark read them. Run it again.");
  }
  const totals = addPartitions(reports, coding, survey.excluded);
  if (totals.basketCount > MOST_BASKETS) throw new SequelaError("There are over two billion baskets. Mine a part.");

  for (const notice of new Set(reports.flatMap(({ notices }) => notices))) given.onNotice?.(unpackWording(notice));
  await finishReading({ ...totals, order: reports[0]?.order ?? "none" }, { grouper }, given);
  if (options.indexDisease !== undefined) selectCodes(options.indexDisease, totals.vocabulary, "indexDisease", given);
  reportExclusions(totals.summary, name, given);
  const { patient_id, visit_id } = agreement.layout.visit;
  if (!(patient_id || visit_id) && input.columns.length > 1 && totals.summary.rows === totals.summary.visits) {
    throw new SequelaError(
      (option) =>
        `Found no column of patient or visit ids in ${name}. Name it with ${option({ map: { patient_id: "COLUMN" } })}.`,
    );
  }
  return totals;
}
