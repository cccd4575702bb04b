import { createResolver } from "../codes/resolver.ts";
import { PREDICTION_METHODS } from "../prediction/methods.ts";
import type { Predict, Prediction } from "../prediction/types.ts";
import { describeWithheld, type PublicModel } from "../publish/public-model.ts";
import { createLinkFinder, type LinkFinder } from "../publish/search/link-query.ts";
import { createRuleFinder, type RuleFinder } from "../publish/search/rule-query.ts";
import { withTerms } from "../publish/search/terms.ts";
import { ruleCount } from "../rules/rule-set.ts";
import { counted } from "../support/wording.ts";
import type { KnownCodes } from "./cds/history.ts";

interface Page {
  bytes: Uint8Array<ArrayBuffer>;
  contentSecurityPolicy: string;
}

/** One published model, with the indexes that answer for it. */
export interface ServedModel {
  model: PublicModel;
  /** For the operator's log. */
  description: string;
  /** In the order of the model's diseases. */
  names: string[];
  nameOf(code: string): string;
  /** Those that give probabilities. */
  methods: Record<"combined" | "frequency", Predict<Prediction>>;
  knownCodes: KnownCodes;
  findRules: RuleFinder;
  findLinks: LinkFinder;
  /** Made when first asked for. A stale one says that a newer model could not be loaded. */
  page(isStale: boolean): Promise<Page>;
}

async function pageOf(model: PublicModel, isStale: boolean): Promise<Page> {
  const { renderExplorer } = await import("../publish/report.ts");
  const { html, contentSecurityPolicy } = await renderExplorer({ ...model, isStale });
  return { bytes: new TextEncoder().encode(html), contentSecurityPolicy };
}

export function servedModelOf(published: PublicModel): ServedModel {
  const model = withTerms(published);
  const { coding, diseases, rules, links, withheld } = model;
  const sizes = [counted(diseases.length, "disease"), counted(ruleCount(rules), "rule")].join(", ");
  const namesByCode = new Map(diseases.map(({ code, name }) => [code, name]));
  const pages = new Map<boolean, Promise<Page>>();
  return {
    model,
    description: `The model offers ${sizes} and ${counted(links.links.length, "link")}. ${describeWithheld(withheld)}`,
    names: [...namesByCode.values()],
    nameOf: (code) => namesByCode.get(code) ?? "",
    methods: { combined: PREDICTION_METHODS.combined(model), frequency: PREDICTION_METHODS.frequency(model) },
    knownCodes: { coding, resolve: createResolver({ codes: model.predictor.codes, coding }) },
    findRules: createRuleFinder(model),
    findLinks: createLinkFinder(model),
    page: (isStale) => pages.getOrInsertComputed(isStale, () => pageOf(model, isStale)),
  };
}
