import type { Vocabulary } from "../codes/vocabulary.ts";
import { SequelaError } from "../support/errors.ts";
import type { NameOption, Wording } from "../support/option-names.ts";
import type { Task } from "../support/task.ts";
import { gather, indexesWhere } from "../support/typed-arrays.ts";
import { counted, firstFew, withCommas } from "../support/wording.ts";
import { CLASS_WEIGHTS, classOfShare, PUBLISHED_CUTS, quantileCuts } from "./classes.ts";
import { type Features, featuresOf } from "./features.ts";
import type { ItemWeights, WeightSource } from "./item-weights.ts";
import { builtInKnowledge, type Knowledge, knowledgeOfLinks, knowledgeOfLists } from "./knowledge.ts";
import type { ResolveOptions } from "./options.ts";
import { FEWEST_EXAMPLES, predictClasses, UNPREDICTED } from "./predict-classes.ts";
import { listShares } from "./shares.ts";
import type { WeighedData } from "./weighed-data.ts";

type Mode = "learned" | "published";

async function loadKnowledge({ links }: WeighedData, { knowledge }: ResolveOptions): Promise<Knowledge> {
  if (knowledge === undefined) return builtInKnowledge();
  if (typeof knowledge !== "string") return knowledgeOfLists(knowledge);
  if (knowledge !== "links") return (await import("./knowledge-file.ts")).readKnowledgeFile(knowledge);
  if (links) return knowledgeOfLinks(await links());
  throw new SequelaError(
    (option) =>
      `${option({ knowledge: "links" })} needs all the patients in one process. Save \`sequela links\` to a CSV file and give that file.`,
  );
}

function sharesIn(knowledge: Knowledge, vocabulary: Vocabulary, task: Task): Float64Array {
  const isUsers = knowledge.origin === "user";
  const dictionary = isUsers && vocabulary.coding.system !== "none" ? builtInKnowledge().diseases : [];
  const { shares, unmatched } = listShares(vocabulary, knowledge, dictionary);
  if (isUsers && unmatched.length > 0) {
    const entries = counted(unmatched.length, "entry", "entries");
    task.onNotice?.(`Nothing in the data matches ${entries} of ${knowledge.source}: ${firstFew(unmatched, 5)}.`);
  }
  return shares;
}

/** Half of the data's diseases are always enough. Fewer are not where the built-in names match some by luck of wording. */
function isEnough(covered: number, present: number, { origin }: Knowledge, { coding }: Vocabulary): boolean {
  const isByLuck = origin === "built-in" && coding.system === "none";
  return covered > 0 && (2 * covered >= present || (covered >= FEWEST_EXAMPLES && !isByLuck));
}

function tooFewNotice(covered: number, present: number, { origin, source }: Knowledge): Wording {
  const cure = (option: NameOption): string =>
    origin === "links" ? "" : ` ${option("knowledge")} takes a file of complications, or links for the data's own.`;
  return (option) =>
    `Unweighted: ${source} covers ${withCommas(covered)} of the data's ${counted(present, "disease")}, too few to learn weights from.${cure(option)}`;
}

/** Why the network was not asked. */
function missingInput({ position, order }: Features): string {
  if (position.every(Number.isNaN)) return " (the network needs ICD codes)";
  if (order.every(Number.isNaN)) return " (the network needs the diagnoses' ranks)";
  return " (too few are known to train the network)";
}

function summaryNotice({ mode, sources, network }: ItemWeights, present: Int32Array, features: Features): string {
  const count = (source: WeightSource): number => present.filter((item) => sources?.[item] === source).length;
  const parts = [`${counted(count("knowledge"), "disease")} from knowledge`];
  if (network) parts.push(`${withCommas(count("network"))} from the network`);
  const unpredicted = count("unpredicted");
  if (unpredicted > 0) {
    const weight = mode === "published" ? "0, which can drop them from the rules" : CLASS_WEIGHTS[0];
    parts.push(`${withCommas(unpredicted)} unpredicted, at ${weight}${network ? "" : missingInput(features)}`);
  }
  return `Weights: ${parts.join("; ")}.`;
}

/** The concurrent weights: from the knowledge where it covers a disease, and from the network where it does not. */
export async function learnWeights(data: WeighedData, mode: Mode, options: ResolveOptions): Promise<ItemWeights> {
  const { vocabulary } = data;
  const knowledge = await loadKnowledge(data, options);
  const shares = sharesIn(knowledge, vocabulary, options);
  // A filter or a split leaves items with no diagnosis, and nothing may be learned from those.
  const tallies = data.tallies();
  const present = indexesWhere(shares.length, (item) => tallies.diagnoses[item] > 0);
  const covered = present.filter((item) => !Number.isNaN(shares[item]));
  if (!isEnough(covered.length, present.length, knowledge, vocabulary)) {
    options.onNotice?.(tooFewNotice(covered.length, present.length, knowledge));
    return { mode: "none", shares };
  }

  const cuts = mode === "published" ? PUBLISHED_CUTS : quantileCuts(gather(shares, covered));
  const known = Int8Array.from(shares, (share) => (Number.isNaN(share) ? UNPREDICTED : classOfShare(share, cuts)));
  const features = featuresOf(vocabulary, tallies);
  const { classes, network } = await predictClasses(known, features, options);
  const unpredictedWeight = mode === "published" ? 0 : CLASS_WEIGHTS[0];
  const weights: ItemWeights = {
    mode,
    values: Float64Array.from(classes, (each) => (each === UNPREDICTED ? unpredictedWeight : CLASS_WEIGHTS[each])),
    sources: Array.from(classes, (each, item) =>
      each === UNPREDICTED ? "unpredicted" : known[item] === UNPREDICTED ? "network" : "knowledge",
    ),
    shares,
    ...(network && { network }),
  };
  options.onNotice?.(summaryNotice(weights, present, features));
  return weights;
}
