import type { Provenance } from "../model/model.ts";

/**
 * The options whose words may be shown: keywords, dates, periods, and the codes that a model is about. Any other may
 * name what was excluded, or quote the records.
 */
const SHOWN = new Set([
  ...["codeSystem", "convert", "group", "cohort", "sex", "since", "until", "dataEnd", "indexDisease"],
  ...["dateOrder", "dateOrigin", "encoding", "weights", "knowledge", "basket", "antecedent", "consequent", "prune"],
  ...["minSupport", "minWeightedCount", "minWeightedSupport", "minConfidence", "minExpected"],
  ...["within", "washout", "target", "horizon", "testShare", "splitDate"],
]);

const PATH = /[\\/].*\p{L}|\p{L}.*[\\/]|\.(?:csv|tsv|txt|xlsx|json|parquet|gz)$/iu;

/** Options that list codes or values, which a number can be too. */
const LISTS = new Set(["exclude", "keepApart", "inpatientValues", "curedValues"]);

export function publishOptions(options: Provenance["options"]): Provenance["options"] {
  function isShown(name: string, value: Provenance["options"][string]): boolean {
    if (typeof value === "number" || typeof value === "boolean") return !LISTS.has(name);
    return SHOWN.has(name) && ![value].flat().some((each) => PATH.test(String(each)));
  }
  return Object.fromEntries(
    Object.entries(options).map(([name, value]) => [name, isShown(name, value) ? value : "(given)"]),
  );
}
