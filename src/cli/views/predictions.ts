import type { Method, ResultOf } from "../../api/predict.ts";
import type { View } from "../../api/prediction-tables.ts";
import { tableOf } from "../../output/table.ts";
import { percent, renderTable } from "../../output/text.ts";
import type { Prediction, Question, RulePrediction } from "../../prediction/types.ts";
import { describeReason, formatChance, formatFactor } from "../../prediction/wording.ts";
import { withCommas } from "../../support/wording.ts";

const REASONS_IN_BRIEF = 2;

function strongestRules({ because }: Prediction): string {
  return because
    .filter((reason) => reason.kind === "rule")
    .filter(({ contribution }) => contribution >= Math.log(1.05))
    .slice(0, REASONS_IN_BRIEF)
    .map(
      ({ code, contribution, count, total }) =>
        `${code} ${formatFactor(contribution)} (${withCommas(count)} of ${withCommas(total)})`,
    )
    .join("\n");
}

function explanationOf({ code, name, probability, score, because }: Prediction, question: Question): string {
  const signed = (value: number): string => `${value < 0 ? "" : "+"}${value.toFixed(2)}`.padStart(7);
  return [
    `${code}${name && ` ${name}`}: ${formatChance(probability)}`,
    ...because.map((reason) => `${signed(reason.contribution)}  ${describeReason(reason, question)}`),
    `${signed(score)}  in all: the log-odds of ${formatChance(probability)}.`,
  ].join("\n");
}

/** One patient's list, for people. */
export async function predictionText(result: ResultOf<Method>, { method, question, explain }: View): Promise<string> {
  if (result.predictions.length === 0) return "Nothing to list.";
  const heading = `Likely new diagnoses ${result.meaning}:`;
  const naming = {
    code: ({ code }: { code: string }) => code,
    ...(result.predictions.some(({ code, name }) => name && name !== code) && {
      name: ({ name }: { name: string }) => name,
    }),
  };
  if (method === "backoff") {
    const table = tableOf(result.predictions as RulePrediction[], {
      ...naming,
      confidence: ({ confidence }) => percent(confidence),
      rule: ({ rule }) => `${rule.antecedent.join(" + ")} → ${rule.consequent.join(" + ")}`,
      count: ({ rule }) => rule.count,
    });
    return `${heading}\n\n${await renderTable(table)}`;
  }
  const predictions = result.predictions as Prediction[];
  if (explain) return [heading, ...predictions.map((each) => explanationOf(each, question))].join("\n\n");
  const usesHistory = predictions.some(({ because }) => because.length > 1);
  const showsRules = predictions.some((each) => strongestRules(each) !== "");
  const table = tableOf(predictions, {
    ...naming,
    chance: ({ probability }) => formatChance(probability),
    ...(usesHistory && { baseline: ({ baseline }) => formatChance(baseline) }),
    ...(showsRules && { "odds raised by": strongestRules }),
  });
  const group = predictions[0].because.find((reason) => reason.kind === "baseline")?.group;
  const brackets = showsRules
    ? ` In brackets: the patients who got it, of those with that disease${question.target === "period" ? `, ${result.meaning} of its first record` : ""}.`
    : "";
  const legend = usesHistory
    ? `The baseline is for ${group}.${brackets}\nAdd --explain for every term of each score.`
    : `These are the rates for ${group}, whatever their history.`;
  return `${heading}\n\n${await renderTable(table)}\n\n${legend}`;
}
