import { FIT_OPTIONS } from "../../src/api/fit.ts";
import { LINKS_OPTIONS } from "../../src/api/links.ts";
import { MINE_OPTIONS } from "../../src/api/mine.ts";
import * as reading from "../../src/cleaning/read-cohort.ts";
import * as filter from "../../src/cohort/filter.ts";
import { followCohort } from "../../src/cohort/study.ts";
import * as evaluation from "../../src/evaluation/evaluate-cohort.ts";
import * as methods from "../../src/evaluation/methods.ts";
import * as split from "../../src/evaluation/split.ts";
import * as links from "../../src/links/find-links.ts";
import { pick } from "../../src/options/declare.ts";
import { parseOptions } from "../../src/options/parse.ts";
import * as training from "../../src/prediction/train.ts";
import * as cohortMining from "../../src/rules/mine-cohort.ts";
import * as mining from "../../src/rules/mine-rules.ts";
import { SERVE_OPTIONS } from "../../src/server/options.ts";
import * as settings from "../../src/server/settings.ts";
import * as weights from "../../src/weights/resolve.ts";

/** Options as a stage gets them from its command: checked, and with their defaults. Undeclared ones pass unchanged. */
export function settled(declared, options = {}) {
  return { ...options, ...parseOptions("A test", declared, pick(declared, options)) };
}

/** A stage that takes options as a user gives them, as its argument number `place`. */
export function withOptions(stage, declared, place = 1) {
  const call = (...given) => {
    given[place] = settled(declared, given[place]);
    return stage(...given);
  };
  return stage.constructor.name === "AsyncFunction" ? async (...given) => call(...given) : call;
}

const followed = (stage) => async (cohort, options) => stage(followCohort(cohort, options), options);

export const mineCohort = withOptions(cohortMining.mineCohort, MINE_OPTIONS, 2);
export const mineRules = withOptions(mining.mineRules, MINE_OPTIONS, 2);
export const findLinks = withOptions(followed(links.findLinks), LINKS_OPTIONS);
export const linksForModel = withOptions(followed(links.linksForModel), FIT_OPTIONS);
export const resolveWeights = withOptions(weights.resolveWeights, FIT_OPTIONS);
export const weighItems = withOptions(weights.weighItems, FIT_OPTIONS);
export const trainPredictor = withOptions(followed(training.trainPredictor), FIT_OPTIONS);
export const evaluateCohort = withOptions(followed(evaluation.evaluateCohort), FIT_OPTIONS);
export const splitCohort = withOptions(split.splitCohort, FIT_OPTIONS);
export const learnRuleMethods = withOptions(methods.learnRuleMethods, FIT_OPTIONS);
export const readCohort = withOptions(reading.readCohort, FIT_OPTIONS);
export const filterCohort = withOptions(filter.filterCohort, FIT_OPTIONS);
export const settingsOf = withOptions(settings.settingsOf, SERVE_OPTIONS, 0);
