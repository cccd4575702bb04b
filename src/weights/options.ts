import { existsSync } from "node:fs";
import * as z from "zod/mini";
import { optionGroup, type Parsed } from "../options/declare.ts";
import { custom, toNumber, wholeNumber } from "../options/values.ts";
import { SequelaError } from "../support/errors.ts";
import type { Task } from "../support/task.ts";

/** Each disease with its complications, all by code or by name. */
export type ComplicationLists = Readonly<Record<string, readonly string[]>>;

const MODES = ["learned", "published", "none"];
const hiddenUnits = wholeNumber(1, 100);

/** A keyword, the path of a table, or the table's contents, which are checked as they are read. */
function keywordOrTable<Table>(keywords: string[]): ReturnType<typeof custom<string | Table>> & { recorded: string[] } {
  const accepts = (value: unknown): boolean =>
    typeof value === "string"
      ? keywords.includes(value) || existsSync(value)
      : typeof value === "object" && !Array.isArray(value);
  const takes = `${keywords.join(", ")} or a file that exists`;
  return { ...custom(takes, accepts), placeholder: `<${keywords.join("|")}|file>`, recorded: keywords };
}

export const WEIGHT_OPTIONS = optionGroup(
  { heading: "Weights", recorded: true },
  {
    weights: {
      ...keywordOrTable<Readonly<Record<string, number>>>(MODES),
      default: "learned",
      help: "where the weights come from; a file has code,weight for every code",
    },
    knowledge: {
      ...keywordOrTable<ComplicationLists>(["links"]),
      help: "complication lists to use instead of the built-in ones; links are the data's own",
    },
    hiddenSize: {
      schema: z.union([hiddenUnits.schema, z.literal("trial")]),
      takes: `trial or ${hiddenUnits.takes}`,
      placeholder: "<n|trial>",
      fromText: toNumber,
      default: 7,
      help: "units in the network's hidden layer; a trial chooses the size that trains fastest",
    },
    networkSeed: { ...wholeNumber(0), default: 1, help: "seed for training the network" },
  },
  (given) => {
    const unused = (["knowledge", "hiddenSize", "networkSeed"] as const).find((key) => key in given);
    if (!unused || [undefined, "learned", "published"].includes(given.weights as string)) return;
    throw new SequelaError(
      (option) => `${option(unused)} works only with ${option({ weights: "learned" })} or published.`,
    );
  },
);

export type WeightOptions = Parsed<typeof WEIGHT_OPTIONS>;

export interface ResolveOptions extends WeightOptions, Task {
  /** Also runs the trial of hidden sizes and the cross-validation, which cost far more than the weights do. */
  assessNetwork?: boolean;
}
