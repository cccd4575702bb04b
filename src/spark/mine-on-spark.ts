import type { Vocabulary } from "../codes/vocabulary.ts";
import type { CohortSummary } from "../cohort/cohort.ts";
import type { CohortFilter } from "../cohort/options.ts";
import type { ReadOptions } from "../input/source/options.ts";
import type { MiningOptions } from "../mining/options.ts";
import { ItemsetTrie } from "../mining/search/itemset-trie.ts";
import type { SearchPlan } from "../mining/search/plan.ts";
import { ADJUSTED_COLUMNS } from "../rules/adjusted-odds.ts";
import { type MinedRules, mineRules } from "../rules/mine-rules.ts";
import type { ColumnOptions } from "../rules/options.ts";
import { SequelaError } from "../support/errors.ts";
import { asProperties, type NameOption } from "../support/option-names.ts";
import type { Task } from "../support/task.ts";
import { listed } from "../support/wording.ts";
import type { ItemWeights } from "../weights/item-weights.ts";
import type { WeightOptions } from "../weights/options.ts";
import { weighItems } from "../weights/resolve.ts";
import { partitionKeys } from "./blocks.ts";
import { graftGroups, type ItemsetPiece } from "./executor/mine-group.ts";
import { BASKETS, loadBaskets } from "./load-baskets.ts";
import type { SparkOptions } from "./options.ts";
import { SparkSession } from "./session.ts";
import { blocksIn, StageRunner, shuffled } from "./stage-runner.ts";

type Options = SparkOptions &
  ReadOptions &
  CohortFilter &
  WeightOptions &
  MiningOptions &
  ColumnOptions &
  Task & { by?: string };

export interface MinedOnSpark extends MinedRules {
  vocabulary: Vocabulary;
  summary: CohortSummary;
  weights: ItemWeights["mode"];
}

/** There is an item group for each core, and one for each so many diagnoses, so that a group's baskets fit a task. */
const DIAGNOSES_A_GROUP = 15_000_000;

function refuseWhatCannotWork(options: Options): void {
  const { columns = [], sort = "" } = options;
  const adjusts = [...columns, sort.split(":")[0]].some((column) => Object.hasOwn(ADJUSTED_COLUMNS, column));
  const refusalsIn = (option: NameOption): [applies: unknown, what: string, cure: string][] => [
    [
      options.by,
      option("by"),
      `Mine each stratum in turn, with ${listed(["sex", "minAge", "maxAge"].map(option), "or")}.`,
    ],
    [options.adjust || adjusts, "An adjusted odds ratio", "Leave it out, or mine on one machine."],
    [
      options.knowledge === "links",
      option({ knowledge: "links" }),
      `Give the file of sequela weights to ${option("weights")}.`,
    ],
    [
      options.algorithm === "apriori",
      option({ algorithm: "apriori" }),
      "Use lcm or fp-tree, which can be split by item.",
    ],
    [options.threads, option("threads"), `Set the cores with ${option("sparkConf")}, as in spark.cores.max=8.`],
    [options.table, option("table"), "Spark reads Parquet and delimited text."],
    [!/^utf-?8$/i.test(options.encoding ?? "utf8"), option("encoding"), "Convert the input to UTF-8."],
  ];
  const first = refusalsIn(asProperties).findIndex(([applies]) => applies);
  if (first < 0) return;
  throw new SequelaError((option) => {
    const [, what, cure] = refusalsIn(option)[first];
    return `${what} cannot work with ${option({ engine: "spark" })}. ${cure}`;
  });
}

function pathsOf(input: unknown): string[] {
  const paths = [input].flat();
  if (paths.length > 0 && paths.every((path) => typeof path === "string" && path !== "-")) return paths as string[];
  throw new SequelaError(
    (option) =>
      `With ${option({ engine: "spark" })}, the input is the path or URL of files that every executor can read.`,
  );
}

/** Parallel FP-growth: each group of items is mined from its own conditional baskets, by the kernel of one machine. */
async function findItemsets(
  spark: SparkSession,
  stages: StageRunner,
  { codes }: Vocabulary,
  plan: SearchPlan,
  { algorithm }: MiningOptions,
): Promise<ItemsetTrie> {
  const trie = new ItemsetTrie(plan);
  if (plan.items.length < 2) return trie;
  const diagnoses = plan.counts.reduce((sum, count) => sum + count, 0);
  const groups = Math.max(await spark.cores(), Math.ceil(diagnoses / DIAGNOSES_A_GROUP));
  const keys = partitionKeys(Math.min(groups, plan.items.length));
  const ranked = Array.from(plan.items, (item) => codes[item]);
  const cutting = await stages.transform("cut", { codes: ranked, keys }, blocksIn(BASKETS));
  const mining = await stages.transform("mine", { plan, algorithm, keys }, shuffled(cutting, keys.length));
  graftGroups(trie, await stages.run<ItemsetPiece>("Mining", mining), keys.length);
  return trie;
}

/** Mines files on a Spark cluster. Only distinct values, counts and itemsets come to this process. */
export async function mineOnSpark(input: unknown, options: Options): Promise<MinedOnSpark> {
  refuseWhatCannotWork(options);
  const paths = pathsOf(input);
  await using spark = new SparkSession(options);
  const stages = new StageRunner(spark);
  const { tallies, summary, ...counts } = await loadBaskets(spark, stages, paths, options);
  const { vocabulary } = counts;
  const { mode, values } = await weighItems({ vocabulary, tallies: () => tallies }, options);
  const source = {
    ...counts,
    findItemsets: (plan: SearchPlan) => findItemsets(spark, stages, vocabulary, plan, options),
  };
  return { ...(await mineRules(source, values, options)), vocabulary, summary, weights: mode };
}
