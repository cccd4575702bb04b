import type { Task } from "../support/task.ts";
import { absoluteRisks } from "./absolute-risk.ts";
import type { Pairs } from "./candidates.ts";
import { censoringWeights, expectedCases } from "./expected-cases.ts";
import type { Link } from "./link.ts";
import { firstRecordSteps } from "./make-steps.ts";
import type { RecordIndex } from "./record-index.ts";

const USUAL_RISK_DAYS = 365;
/** Nobody is followed for longer, so a longer period needs no table. */
const MOST_RISK_DAYS = 50_000;

/** Gives the links, which are those of `pairs`, the risk of B with A and that of similar patients without it. */
export async function addRisks(links: Link[], pairs: Pairs, index: RecordIndex, task: Task): Promise<void> {
  const { episodes } = index;
  if (episodes.design.measure !== "rate") {
    const expected = await expectedCases(index.steps, pairs, task);
    for (const [pair, link] of links.entries()) {
      link.risk = link.count / link.exposed;
      link.baselineRisk = Math.min(1, expected[pair] / link.exposed);
    }
    return;
  }
  const riskDays = episodes.design.withinDays ?? USUAL_RISK_DAYS;
  const days = Math.min(riskDays, MOST_RISK_DAYS);
  const { patients, risks } = await absoluteRisks(index, pairs, days, task);
  const steps = firstRecordSteps(episodes, days);
  const expected = await expectedCases(steps, pairs, task, censoringWeights(episodes, steps, days));
  for (const [pair, link] of links.entries()) {
    link.riskDays = riskDays;
    if (Number.isNaN(risks[pair])) continue;
    link.risk = risks[pair];
    link.baselineRisk = Math.min(1, expected[pair] / patients[pair]);
  }
}
