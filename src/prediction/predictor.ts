import { UNKNOWN_SEX } from "../cohort/cohort.ts";
import { probabilityOf } from "../statistics/logistic.ts";
import { fromFixedPoint } from "./coefficients.ts";
import { createEligibility, listLength, namesFor } from "./eligibility.ts";
import { ANY_AGE, ageBand, Features } from "./features.ts";
import { createHistoryResolver, type ResolvedHistory } from "./history.ts";
import { highestBaselines, highestExcesses, highestScores } from "./ranking.ts";
import { Scorer, type Term } from "./scorer.ts";
import type { PredictingModel, Prediction, Predictor, PredictorParts, Reason, RuleReason } from "./types.ts";
import { describeGroup, describeQuestion } from "./wording.ts";

function notesOnPatient({ age, sex }: ResolvedHistory, { usesAge, usesSex }: PredictorParts): string[] {
  const notes: string[] = [];
  if (usesAge && Number.isNaN(age)) notes.push("No age was given, so the figures are for patients of any age.");
  if (usesSex && sex === UNKNOWN_SEX) notes.push("No sex was given, so the figures are for patients of either sex.");
  if (!usesAge && !Number.isNaN(age)) notes.push("The model's data had no ages, so the age was not used.");
  if (!usesSex && sex !== UNKNOWN_SEX) notes.push("The model's data had no sexes, so the sex only rules diseases out.");
  return notes;
}

/** Predicts from a model or a published one, with the same result. Make it once and reuse it. Runs in a browser too. */
export function createPredictor(model: PredictingModel): Predictor {
  const parts = model.predictor;
  const { codes, rules } = parts;
  const names = namesFor(codes, model);
  const meaning = describeQuestion(parts.question);
  const resolve = createHistoryResolver(codes, model.coding, parts.versions !== undefined);
  const eligibleFor = createEligibility(codes, model);
  const features = new Features(codes.length, parts);
  const scorer = new Scorer(fromFixedPoint(parts.coefficients), rules, features);

  function reasonsFrom(terms: Term[], predicted: number): Reason[] {
    const shown: RuleReason[] = [];
    const pooled: Reason = { kind: "pooled", codes: [], contribution: 0 };
    for (const { disease, rule, contribution } of terms) {
      if (rule >= 0 && rules.counts[rule] > 0) {
        const [count, total] = [rules.counts[rule], rules.totals[rule]];
        shown.push({ kind: "rule", code: codes[disease], name: names[disease], count, total, contribution });
      } else {
        pooled.codes.push(codes[disease]);
        pooled.contribution += contribution;
      }
    }
    const reasons: Reason[] = shown.sort((a, b) => b.contribution - a.contribution);
    if (pooled.codes.length > 0) reasons.push(pooled);
    reasons.push({ kind: "history", diseases: features.size, contribution: scorer.adjustment(predicted) });
    return reasons;
  }

  return {
    predict(given, options = {}) {
      const top = listLength(options);
      const history = resolve(given);
      const band = parts.usesAge ? ageBand(history.age) : ANY_AGE;
      const sex = parts.usesSex ? history.sex : UNKNOWN_SEX;
      const all: number[] = [];
      for (const items of history.visits) for (const item of items) all.push(item);
      const latest = history.visits.at(-1) ?? [];
      features.setDiseases(all, 0, all.length - latest.length, all.length);
      features.setLatestVisit(latest, 0, latest.length, history.visits.length);
      features.setPatient(band, sex);

      const notes = [...history.notes, ...notesOnPatient(history, parts)];
      if (parts.sparseGroups.includes(features.group)) {
        const people = describeGroup(band, sex).replace(/^all /, "");
        notes.push(`The model learned from few or no ${people}, so the figures may not hold for them.`);
      }
      const usesRules = options.method !== "frequency" && features.size > 0;
      if (usesRules) scorer.prepare();
      else if (options.method !== "frequency") {
        notes.unshift("The history has no code that the model knows, so there is only the baseline to go by.");
      }
      const byExcess = options.rankBy === "excess";
      const rank = usesRules ? (byExcess ? highestExcesses : highestScores) : highestBaselines;
      const listed = byExcess && !usesRules ? [] : rank(scorer, eligibleFor(history, options), top);

      const explains = options.explain !== false;
      const terms = explains && usesRules ? scorer.terms(listed) : undefined;
      const group = explains ? describeGroup(band, sex) : "";
      const predictions = listed.map((disease, i): Prediction => {
        const baseline = scorer.baseline(disease);
        const score = usesRules ? scorer.score(disease) : baseline;
        const because = terms ? reasonsFrom(terms[i], disease) : [];
        if (explains) because.push({ kind: "baseline", group, contribution: baseline });
        return {
          code: codes[disease],
          name: names[disease],
          probability: probabilityOf(score),
          baseline: probabilityOf(baseline),
          score,
          because,
        };
      });
      return { predictions, unknownCodes: history.unknownCodes, meaning, notes };
    },
  };
}
