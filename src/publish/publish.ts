import type { CohortSummary } from "../cohort/cohort.ts";
import type { Model } from "../model/model.ts";
import { redundancyOf } from "../rules/prune.ts";
import { ruleCount } from "../rules/rule-set.ts";
import { SMALLEST_GROUP } from "../support/small-counts.ts";
import { NO_FREE_TEXT, publishCoding, publishDiseases, tellsPatientsApart } from "./diseases.ts";
import { publishEvaluation } from "./evaluation.ts";
import { publishCount } from "./figures.ts";
import { publishLinks } from "./links.ts";
import { publishOptions } from "./options.ts";
import { publishPredictor } from "./predictor.ts";
import { publishProfiles } from "./profiles.ts";
import type { PublicCohort, PublicModel } from "./public-model.ts";
import { countsVisitsOnly, publishRules, VISITS_ONLY } from "./rules.ts";

function publishCohort({ rows, patients, visits, codes, excluded }: CohortSummary): PublicCohort {
  // By name, since the order of size would rank the counts that are hidden.
  const reasons = Object.keys(excluded).sort();
  return {
    rows: publishCount(rows, patients),
    patients: publishCount(patients),
    visits: publishCount(visits, patients),
    codes: patients < SMALLEST_GROUP ? null : codes,
    excluded: Object.fromEntries(reasons.map((reason) => [reason, publishCount(excluded[reason])])),
  };
}

/**
 * The one gate between a model and a report or the service. What fewer than 11 patients have is left out, every other
 * count is rounded, and each measure follows from the rounded counts. Each part is passed by name, so that a part added
 * to the model stays private until it is handled here.
 */
export function publishModel(model: Model): PublicModel {
  const { sequelaVersion, options, cohort, synthetic, fittedOn, period } = model.provenance;
  const diseases = publishDiseases(model);
  const codes = new Set(diseases.map(({ code }) => code));
  const isPublished = (code: string): boolean => codes.has(code);
  const rules = publishRules(model, diseases);
  const links = publishLinks(model.links, isPublished);
  const lostText = !tellsPatientsApart(model) && model.coding.system === "none" && model.diseases.length > 0;
  return {
    provenance: {
      sequelaVersion,
      options: publishOptions(options),
      cohort: publishCohort(cohort),
      synthetic,
      fittedOn,
      period: cohort.patients < SMALLEST_GROUP ? undefined : period,
    },
    coding: publishCoding(model.coding, [...codes]),
    diseases,
    profiles: publishProfiles(model, isPublished),
    weights: model.weights,
    rules,
    redundant: redundancyOf(rules),
    ruleOptions: { ...model.ruleOptions, minCount: Math.max(model.ruleOptions.minCount, SMALLEST_GROUP) },
    links,
    predictor: publishPredictor(model, diseases),
    evaluation: model.evaluation && publishEvaluation(model.evaluation, isPublished),
    withheld: {
      diseases: cohort.codes - diseases.length,
      rules: ruleCount(model.rules) - ruleCount(rules),
      links: model.links.links.length - links.links.length,
      notes: [...(lostText ? [NO_FREE_TEXT] : []), ...(countsVisitsOnly(model) ? [VISITS_ONLY] : [])],
    },
  };
}
