import { UNKNOWN_SEX } from "../cohort/cohort.ts";
import { probabilityOf } from "../statistics/logistic.ts";
import { BoundedScorer } from "./bounded-scorer.ts";
import { fromFixedPoint } from "./coefficients.ts";
import { createEligibility, createSelector, listLength, namesFor } from "./eligibility.ts";
import { ANY_AGE, ageBand, Features } from "./features.ts";
import { createHistoryResolver, type ResolvedHistory } from "./history.ts";
import { answerFor, outwardPeriods } from "./periods.ts";
import { createPopulationNote } from "./population.ts";
import { highestBaselines, highestExcesses, highestScores } from "./ranking.ts";
import { Scorer, type Term } from "./scorer.ts";
import type {
  Answer,
  PatientHistory,
  PredictingModel,
  Prediction,
  Predictor,
  PredictorParts,
  Reason,
  RuleReason,
} from "./types.ts";
import { describeGroup, describeQuestion } from "./wording.ts";

/** Up to this many diseases are scored one by one sooner than all are at once. */
const FEW_DISEASES = 40;

/** Browsers of the past few years lack `getOrInsertComputed`. */
function remembered<Key, Value>(values: Map<Key, Value>, key: Key, make: () => Value): Value {
  return values.get(key) ?? (values.set(key, make()).get(key) as Value);
}

function notesOnPatient(
  { age, sex, days, visits }: ResolvedHistory,
  { usesAge, usesSex, question, cautions = [] }: PredictorParts,
): string[] {
  const notes = [...cautions];
  if (question.target === "period" && !days && visits.length > 0)
    notes.push("No dates were given, so the period runs from the latest visit.");
  if (usesAge && Number.isNaN(age)) notes.push("No age was given, so the figures are for patients of any age.");
  if (usesSex && sex === UNKNOWN_SEX) notes.push("No sex was given, so the figures are for patients of either sex.");
  if (!usesAge && !Number.isNaN(age)) notes.push("The model's data had no ages, so the age was not used.");
  if (!usesSex && sex !== UNKNOWN_SEX) notes.push("The model's data had no sexes, so the sex only rules diseases out.");
  return notes;
}

/** Predicts from a model or a published one, with the same result. Make it once and reuse it. Runs in a browser too. */
export function createPredictor(model: PredictingModel): Predictor {
  const parts = model.predictor;
  const { codes } = parts;
  const isTimed = parts.question.target === "period";
  const names = namesFor(codes, model);
  const resolve = createHistoryResolver(codes, model.coding, parts.versions !== undefined);
  const eligibleFor = createEligibility(codes, model);
  const noteOnPopulation = createPopulationNote(codes, model);
  const features = new Features(codes.length, parts);
  const select = createSelector(codes, model);
  const scorers = new Map<Answer, Scorer>();
  const answering = new Map<Answer, { scorer: BoundedScorer; meaning: string }>();
  const scorerOf = (answer: Answer): Scorer =>
    remembered(scorers, answer, () => new Scorer(fromFixedPoint(answer.coefficients), answer.rules, features));

  function boundedScorerOf(answer: Answer): BoundedScorer {
    const side = outwardPeriods(parts, parts.otherPeriods ?? []).find(({ periods }) => periods.includes(answer));
    const between = side ? [parts, ...side.periods.slice(0, side.periods.indexOf(answer))] : [];
    return new BoundedScorer(scorerOf(answer), between.map(scorerOf), side?.bound);
  }

  function describe({ visits, days, settings, day, since }: ResolvedHistory): void {
    const diagnoses: number[] = [];
    const visitStarts = [0];
    for (const items of visits) {
      for (const item of items) diagnoses.push(item);
      visitStarts.push(diagnoses.length);
    }
    // Visits of one day are one episode, and what any of them brought is new.
    const newest = visitStarts[Math.max(0, isTimed && days ? days.indexOf(days[days.length - 1]) : visits.length - 1)];
    features.setDiseases(diagnoses, 0, newest, diagnoses.length);
    if (!isTimed) features.setLatestVisit(diagnoses, newest, diagnoses.length, visits.length);
    else if (visits.length > 0)
      features.setMoment(
        { table: { visitStarts, diagnoses, days, settings }, first: 0, end: visits.length, day, since },
        visits.length,
      );
  }

  function reasonsFrom(terms: Term[], predicted: number, { rules }: Answer, scorer: BoundedScorer): Reason[] {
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
    reasons.push({ kind: "history", diseases: features.size, contribution: scorer.own.adjustment(predicted) });
    const held = scorer.score(predicted) - scorer.own.score(predicted);
    if (held !== 0) reasons.push({ kind: "period", contribution: held });
    return reasons;
  }

  const answeringFor = (answer: Answer): { scorer: BoundedScorer; meaning: string } =>
    remembered(answering, answer, () => ({
      scorer: boundedScorerOf(answer),
      meaning: describeQuestion(answer.question),
    }));

  /** Sets the features to the patient's. */
  function take(given: PatientHistory): { history: ResolvedHistory; band: number; sex: number } {
    const history = resolve(given);
    const band = parts.usesAge ? ageBand(history.age) : ANY_AGE;
    const sex = parts.usesSex ? history.sex : UNKNOWN_SEX;
    describe(history);
    features.setPatient(band, sex);
    return { history, band, sex };
  }

  return {
    score(given, diseases, horizon) {
      const { scorer } = answeringFor(answerFor(parts, horizon));
      const eligible = eligibleFor(take(given).history, {});
      const usesRules = features.size > 0;
      if (usesRules) scorer.prepare(diseases.length <= FEW_DISEASES ? diseases : undefined);
      const baselines = diseases.map((disease) => (eligible[disease] ? scorer.baseline(disease) : Number.NaN));
      return {
        baselines,
        scores: usesRules
          ? diseases.map((disease) => (eligible[disease] ? scorer.score(disease) : Number.NaN))
          : baselines,
      };
    },

    predict(given, options = {}) {
      const top = listLength(options);
      const answer = answerFor(parts, options.horizon);
      const { scorer, meaning } = answeringFor(answer);
      const only = options.for === undefined ? undefined : select(options.for);
      const { history, band, sex } = take(given);

      const notes = [...noteOnPopulation(history), ...history.notes, ...notesOnPatient(history, parts)];
      if (parts.sparseGroups.includes(features.group)) {
        const people = describeGroup(band, sex).replace(/^all /, "");
        notes.push(`The model learned from few or no ${people}, so the figures may not hold for them.`);
      }
      const usesRules = options.method !== "frequency" && features.size > 0;
      if (usesRules) scorer.prepare(only && only.length <= FEW_DISEASES ? only : undefined);
      else if (options.method !== "frequency") {
        notes.unshift("The history has no code that the model knows, so there is only the baseline to go by.");
      }
      const byExcess = options.rankBy === "excess";
      const rank = usesRules ? (byExcess ? highestExcesses : highestScores) : highestBaselines;
      const eligible = eligibleFor(history, options);
      // One disease needs no ranking.
      const listed =
        byExcess && !usesRules
          ? []
          : only?.length === 1 && !byExcess
            ? only.filter((disease) => eligible[disease])
            : rank(scorer, eligible, top);

      const explains = options.explain !== false;
      const terms = explains && usesRules ? scorer.own.terms(listed) : undefined;
      const group = explains ? describeGroup(band, sex) : "";
      const predictions = listed.map((disease, i): Prediction => {
        const baseline = scorer.baseline(disease);
        const score = usesRules ? scorer.score(disease) : baseline;
        const because = terms ? reasonsFrom(terms[i], disease, answer, scorer) : [];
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
