import { calibrationCautions } from "../evaluation/wording.ts";
import { withKinds } from "../links/highlights.ts";
import type { Model } from "./model.ts";

const OUTDATED_LINKS =
  "This model's links come from an earlier method, which compared shares of return visits and counted only patients who " +
  "came back. Their ratios and risks can be far off on admissions data. Fit the model again.";
const OUTDATED_RISKS =
  "This model's risks within a period come from an earlier method, which counted only patients who came back, and can be " +
  "many times too high. Fit the model again.";

/** Every figure stays as it was fitted, and says by which method. */
function fromFormat1(model: Model): Model {
  const { links, predictor, evaluation } = model;
  const cautions = [
    ...(predictor.question.horizonDays === undefined ? [] : [OUTDATED_RISKS]),
    ...(evaluation ? calibrationCautions(evaluation) : []),
  ];
  return {
    ...model,
    links: {
      ...links,
      links: withKinds(links.links, model.coding).map((link) => ({
        ...link,
        measure: link.onset === "same-stay" ? "stay" : "return-visit",
      })),
      ...(links.adjustments.includes("visit number") && { cautions: [OUTDATED_LINKS] }),
    },
    predictor: { ...predictor, exactBaselines: true, ...(cautions.length > 0 && { cautions }) },
  };
}

/** Entry n takes a model of format n + 1 to the next. */
export const MIGRATIONS: readonly ((model: Model) => Model)[] = [fromFormat1];
