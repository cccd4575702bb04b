import { termsOf } from "../codes/ranges.ts";
import { matchCodes } from "../codes/selection.ts";
import { sexNamed } from "../codes/sexes.ts";
import type { CohortFilter } from "../cohort/options.ts";
import { listed } from "../support/wording.ts";
import type { ResolvedHistory } from "./history.ts";
import type { PredictingModel } from "./types.ts";

type FittedModel = Pick<PredictingModel, "coding" | "provenance"> & Partial<Pick<PredictingModel, "diseases">>;

const filterOf = ({ provenance }: FittedModel): CohortFilter => provenance?.options ?? {};

function describeAges({ minAge, maxAge }: CohortFilter): string {
  if (maxAge === undefined) return minAge ? ` aged ${minAge} or over` : "";
  return minAge ? ` aged ${minAge} to ${maxAge}` : ` aged ${maxAge} or under`;
}

/** Such as "female patients aged 50 or over with Type 2 diabetes mellitus (E11)". Nothing for a model of everybody. */
export function describePopulation(model: FittedModel): string | undefined {
  const filter = filterOf(model);
  const diseases = termsOf(filter.indexDisease ?? []).map((term) => {
    const name = model.diseases?.find(({ code }) => code === term.toUpperCase())?.name;
    return name ? `${name} (${term})` : term;
  });
  const limits = describeAges(filter) + (diseases.length > 0 ? ` with ${listed(diseases, "or")}` : "");
  return filter.sex || limits ? `${filter.sex ? `${filter.sex} ` : ""}patients${limits}` : undefined;
}

/** Gives the sentence, if any, that says whom the model is for, and whether this patient is among them. */
export function createPopulationNote(codes: string[], model: FittedModel): (history: ResolvedHistory) => string[] {
  const population = describePopulation(model);
  if (!population) return () => [];
  const { sex, minAge = 0, maxAge = Number.POSITIVE_INFINITY, indexDisease } = filterOf(model);
  const isIndex = indexDisease && matchCodes(indexDisease, { codes, coding: model.coding }, "indexDisease").selected;
  const within = `This model is for ${population}.`;
  const outside = `${within} ${OUTSIDE_POPULATION}`;
  return (history) => {
    const isWithin =
      !(history.age < minAge || history.age >= maxAge + 1) &&
      (!sex || !history.sex || history.sex === sexNamed(sex)) &&
      (!isIndex || history.visits.some((items) => items.some((item) => isIndex[item])));
    return [isWithin ? within : outside];
  };
}

export const OUTSIDE_POPULATION = "This patient is not one of them, so the figures can be far off.";
