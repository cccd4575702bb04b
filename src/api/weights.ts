import { namesOf } from "../codes/titles.ts";
import { filterCohort } from "../cohort/filter.ts";
import type { Given } from "../options/declare.ts";
import { parseOptions } from "../options/parse.ts";
import { featuresOf } from "../weights/features.ts";
import type { ItemWeights, NetworkReport, WeightSource } from "../weights/item-weights.ts";
import { WEIGHT_OPTIONS } from "../weights/options.ts";
import { resolveWeights } from "../weights/resolve.ts";
import { tallyItems } from "../weights/tallies.ts";
import { COHORT_OPTIONS, type CohortInput, loadUnfiltered } from "./load-cohort.ts";

export const WEIGHTS_OPTIONS = { ...WEIGHT_OPTIONS, ...COHORT_OPTIONS };
export type WeightsOptions = Given<typeof WEIGHTS_OPTIONS>;

export interface DiseaseWeight {
  code: string;
  /** What `mine` uses with the same options: 1 where it mines unweighted. */
  weight: number;
  /** "given" is a file or an object of weights. */
  source: WeightSource | "given";
  name: string;
  /** The visits in which it was recorded. */
  diagnoses: number;
  /** The share of the complication lists that hold it. Absent where the knowledge does not cover it. */
  share?: number;
  /** The network's three inputs, from 0 to 1. Each is absent where the data does not give it. */
  position?: number;
  importance?: number;
  order?: number;
}

export interface WeightsResult {
  mode: ItemWeights["mode"];
  /** In the order of the ICD list. */
  weights: DiseaseWeight[];
  /** With the trial of hidden sizes and the cross-validation. Absent where no network could be trained. */
  network?: NetworkReport;
}

function known(value: number | undefined): number | undefined {
  return Number.isNaN(value) ? undefined : value;
}

/** Each disease's concurrent weight, where it came from, and how good the network is. */
export async function weights(input: CohortInput, given?: WeightsOptions): Promise<WeightsResult> {
  const options = parseOptions("weights", WEIGHTS_OPTIONS, given);
  const whole = await loadUnfiltered(input, options);
  const cohort = filterCohort(whole, options);
  const { mode, values, sources, shares, network } = await resolveWeights(
    cohort,
    { ...options, assessNetwork: true },
    whole,
  );
  const tallies = tallyItems(cohort);
  const { position, importance, order } = featuresOf(cohort.vocabulary, tallies);
  const names = namesOf(cohort.vocabulary);
  const all = cohort.vocabulary.codes.map(
    (code, item): DiseaseWeight => ({
      code,
      weight: values?.[item] ?? 1,
      source: sources?.[item] ?? (mode === "given" ? mode : "unpredicted"),
      name: names[item],
      diagnoses: tallies.diagnoses[item],
      share: known(shares?.[item]),
      position: known(position[item]),
      importance: known(importance[item]),
      order: known(order[item]),
    }),
  );
  return { mode, weights: all.filter(({ diagnoses }) => diagnoses > 0), network };
}
