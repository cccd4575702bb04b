import type { Task } from "../support/task.ts";
import { absoluteRisks } from "./absolute-risk.ts";
import type { Pairs } from "./candidates.ts";
import type { Design } from "./designs.ts";
import type { Detail } from "./detail.ts";
import { censoringWeights, expectedCases } from "./expected-cases.ts";
import type { Link } from "./link.ts";
import { firstRecordSteps } from "./make-steps.ts";
import type { RecordIndex } from "./record-index.ts";

const USUAL_RISK_DAYS = 365;
/** Nobody is followed for longer, so a longer period needs no table. */
const MOST_RISK_DAYS = 50_000;

/** Gives the links, which are those of `pairs`, the risk of B with A and that of similar patients without it. */
export function riskDetail(links: Link[], pairs: Pairs, { measure, withinDays }: Design, task: Task): Detail {
  const riskDays = withinDays ?? USUAL_RISK_DAYS;
  const days = Math.min(riskDays, MOST_RISK_DAYS);
  const [patients, risks, expected] = [0, 0, 0].map(() => new Float64Array(links.length));

  async function addInTime(index: RecordIndex): Promise<void> {
    const own = await absoluteRisks(index, pairs, days, task);
    const steps = firstRecordSteps(index.episodes, days);
    const cases = await expectedCases(steps, pairs, task, censoringWeights(index.episodes, steps, days));
    for (const [pair, risk] of own.risks.entries()) {
      if (Number.isNaN(risk) || own.patients[pair] === 0) continue;
      patients[pair] += own.patients[pair];
      risks[pair] += (risk - risks[pair]) * (own.patients[pair] / patients[pair]);
      expected[pair] += cases[pair];
    }
  }

  return {
    async add(index) {
      if (measure === "rate") return addInTime(index);
      for (const [pair, cases] of (await expectedCases(index.steps, pairs, task)).entries()) expected[pair] += cases;
    },
    finish() {
      for (const [pair, link] of links.entries()) {
        if (measure === "rate") link.riskDays = riskDays;
        const size = measure === "rate" ? patients[pair] : link.exposed;
        if (size === 0) continue;
        link.risk = measure === "rate" ? risks[pair] : link.count / size;
        link.baselineRisk = Math.min(1, expected[pair] / size);
      }
    },
  };
}
