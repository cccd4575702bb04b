import { createContext, type ReactNode, use } from "react";
import { receiveTables } from "../../src/codes/shipped-tables.ts";
import { unpack } from "../../src/model/pack.ts";
import { createPredictor } from "../../src/prediction/predictor.ts";
import type { Predictor } from "../../src/prediction/types.ts";
import type { PublicDisease, PublicLink, PublicModel } from "../../src/publish/public-model.ts";
import type { PageData } from "../../src/publish/report.ts";
import { type DiseaseReader, diseaseReaderOf } from "../../src/publish/search/disease-reader.ts";
import { createLinkFinder, type LinkFinder } from "../../src/publish/search/link-query.ts";
import { createRuleFinder, type RuleFinder } from "../../src/publish/search/rule-query.ts";

/** The model, with the indexes that every view shares. */
export interface Explorer {
  model: PublicModel;
  diseaseOf: ReadonlyMap<string, PublicDisease>;
  reader: DiseaseReader;
  findRules: RuleFinder;
  findLinks: LinkFinder;
  predictor: Predictor;
}

/** From what `pageData` packed. */
export async function explorerOf(zipped: Blob): Promise<Explorer> {
  const stream = zipped.stream().pipeThrough(new DecompressionStream("gzip"));
  const { tables, ...model } = unpack(new Uint8Array(await new Response(stream).arrayBuffer())) as PageData;
  receiveTables(tables);
  return {
    model,
    diseaseOf: new Map(model.diseases.map((disease) => [disease.code, disease])),
    reader: diseaseReaderOf(model),
    findRules: createRuleFinder(model),
    findLinks: createLinkFinder(model),
    predictor: createPredictor(model),
  };
}

export const ExplorerContext = createContext<Explorer | undefined>(undefined);

export const useExplorer = (): Explorer => use(ExplorerContext) as Explorer;

/** What the app adds to the explorer's views, having the records at hand. A report adds nothing. */
export interface Additions {
  besideLink?(link: PublicLink): ReactNode;
  besideDisease?(disease: PublicDisease): ReactNode;
  belowModel?: ReactNode;
}

export const AdditionsContext = createContext<Additions>({});
