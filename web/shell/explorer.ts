import { createContext, use } from "react";
import { createPredictor } from "../../src/prediction/predictor.ts";
import type { Predictor } from "../../src/prediction/types.ts";
import type { PublicDisease, PublicModel } from "../../src/publish/public-model.ts";
import { createDiseaseSearch, type DiseaseSearch } from "../../src/publish/search/disease-search.ts";
import { createLinkFinder, type LinkFinder } from "../../src/publish/search/link-query.ts";
import { createRuleFinder, type RuleFinder } from "../../src/publish/search/rule-query.ts";

/** The model, with the indexes that every view shares. */
export interface Explorer {
  model: PublicModel;
  diseaseOf: ReadonlyMap<string, PublicDisease>;
  search: DiseaseSearch;
  findRules: RuleFinder;
  findLinks: LinkFinder;
  predictor: Predictor;
}

export function explorerOf(model: PublicModel): Explorer {
  return {
    model,
    diseaseOf: new Map(model.diseases.map((disease) => [disease.code, disease])),
    search: createDiseaseSearch(model),
    findRules: createRuleFinder(model),
    findLinks: createLinkFinder(model),
    predictor: createPredictor(model),
  };
}

export const ExplorerContext = createContext<Explorer | undefined>(undefined);

export const useExplorer = (): Explorer => use(ExplorerContext) as Explorer;
