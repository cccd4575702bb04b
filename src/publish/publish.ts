import { parseRanges } from "../codes/ranges.ts";
import type { Coding } from "../codes/vocabulary.ts";
import type { CohortSummary } from "../cohort/cohort.ts";
import type { Model, Provenance } from "../model/model.ts";
import { redundancyOf } from "../rules/prune.ts";
import { ruleCount } from "../rules/rule-set.ts";
import { isSmallCount, SMALLEST_GROUP } from "../support/small-counts.ts";
import { entryCount, publishEvaluation } from "./evaluation.ts";
import { publishLinks } from "./links.ts";
import { isSafeShare } from "./masks.ts";
import { publishProfiles } from "./profiles.ts";
import type { Maskable, PublicCohort, PublicModel } from "./public-model.ts";
import { publishRules } from "./rules.ts";

const PATH = /[\\/].*\p{L}|\p{L}.*[\\/]|\.(?:csv|tsv|txt|xlsx|json|parquet|gz)$/iu;

const masked = (count: number): Maskable => (isSmallCount(count) ? null : count);

function nullsWithin(part: unknown): number {
  if (part === null) return 1;
  return typeof part === "object" ? Object.values(part).reduce((sum, each) => sum + nullsWithin(each), 0) : 0;
}

/** The number of rows read is not kept, so a masked exclusion cannot be had by subtraction. */
function publishCohort({ rows, patients, visits, codes, excluded }: CohortSummary): PublicCohort {
  return {
    rows: masked(rows),
    patients: masked(patients),
    visits: masked(visits),
    codes: isSmallCount(patients) ? null : codes,
    excluded: Object.fromEntries(Object.entries(excluded).map(([reason, count]) => [reason, masked(count)])),
  };
}

function withoutPaths(options: Provenance["options"]): Provenance["options"] {
  const entries = Object.entries(options);
  const isPath = (value: unknown): boolean => [value].flat().some((each) => PATH.test(String(each)));
  return Object.fromEntries(entries.map(([name, value]) => [name, isPath(value) ? "(given)" : value]));
}

/** A grouper's ICD entries are a classification. Its entries in words may have been copied from the records. */
function publishCoding(coding: Coding, isPublished: (code: string) => boolean): Coding {
  const isIcd = (code: string): boolean => coding.system !== "none" && parseRanges(code).length > 0;
  const grouper = coding.grouper?.filter(([code, group]) => isPublished(group) || isIcd(code));
  return grouper ? { ...coding, grouper } : coding;
}

/**
 * The one gate between a model and a report or the service: nothing that passes describes a group of 1 to 10
 * patients. Each part is passed by name, so that a part added to the model stays private until it is handled here.
 */
export function publishModel(model: Model): PublicModel {
  const { sequelaVersion, options, cohort: summary, synthetic } = model.provenance;
  const common = model.diseases.filter(({ patients }) => patients >= SMALLEST_GROUP);
  const codes = new Set(common.map(({ code }) => code));
  const isPublished = (code: string): boolean => codes.has(code);

  const diseases = common.map((disease) => ({
    ...disease,
    patients: isSafeShare(disease.patients, summary.patients) ? disease.patients : null,
  }));
  const cohort = publishCohort(summary);
  const rules = publishRules(model.rules, common);
  const links = publishLinks(model.links, isPublished);
  const profiles = publishProfiles(
    model,
    model.diseases.flatMap(({ code }, index) => (isPublished(code) ? index : [])),
  );
  const evaluation = model.evaluation && publishEvaluation(model.evaluation);
  const figures = [cohort, diseases, profiles, evaluation, links.links.map(({ reverseCount }) => reverseCount)];
  const entriesLeftOut =
    model.profiles.length - profiles.length + entryCount(model.evaluation) - entryCount(evaluation);
  return {
    provenance: { sequelaVersion, options: withoutPaths(options), cohort, synthetic },
    coding: publishCoding(model.coding, isPublished),
    diseases,
    profiles,
    weights: model.weights,
    rules,
    redundant: redundancyOf(rules),
    ruleOptions: model.ruleOptions,
    links,
    predictor: model.predictor,
    evaluation,
    withheld: {
      diseases: summary.codes - diseases.length,
      rules: ruleCount(model.rules) - ruleCount(rules),
      links: model.links.links.length - links.links.length,
      figures: nullsWithin(figures) + entriesLeftOut,
    },
  };
}
