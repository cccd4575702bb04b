import type { Accuracy } from "../evaluation/evaluation.ts";
import type { Model } from "../model/model.ts";
import type { PublicAccuracy, PublicModel } from "../publish/public-model.ts";
import { rulesAmong } from "../publish/rules.ts";
import { redundancyOf } from "../rules/prune.ts";

/** A hit rate that cannot miss is NaN, and is not shown. */
function withRatesShown<Tested extends Accuracy>(tested: Tested): Omit<Tested, "hitRate"> & PublicAccuracy {
  const rates = Object.entries(tested.hitRate).map(([length, rate]) => [
    length,
    Number.isNaN(rate.value) ? null : rate,
  ]);
  return { ...tested, hitRate: Object.fromEntries(rates) };
}

/** A model in the explorer's shape, with nothing rounded or withheld. It is for the data's owner, and never for a file. */
export function exactView(model: Model): PublicModel {
  const { evaluation } = model;
  const rules = rulesAmong(model.rules, model.diseases, () => true);
  return {
    ...model,
    rules,
    redundant: redundancyOf(rules),
    evaluation: evaluation && {
      ...evaluation,
      methods: evaluation.methods.map((method) => ({
        ...withRatesShown(method),
        subgroups: method.subgroups.map(withRatesShown),
      })),
    },
    withheld: { diseases: 0, rules: 0, links: 0, notes: [] },
    isExact: true,
  };
}
