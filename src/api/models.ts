import { loadModel as readModelFile, saveModel as writeModelFile } from "../model/file.ts";
import type { Model } from "../model/model.ts";
import { parseValue } from "../options/parse.ts";
import { custom, holding, text } from "../options/values.ts";

const MODEL = holding<Model>("predictor", "a model from fit or loadModel");

export const MODEL_OR_PATH = custom<Model | string>(
  `${MODEL.takes}, or the path of one`,
  (value) => typeof value === "string" || MODEL.schema.safeParse(value).success,
);

/** Opens a model that `saveModel` or `sequela fit` wrote, in this release or an earlier one. */
export async function loadModel(path: string): Promise<Model> {
  return readModelFile(parseValue("loadModel", { ...text(""), takes: "a path" }, path));
}

/** Writes a model, whole or not at all. */
export async function saveModel(model: Model, path: string): Promise<void> {
  return writeModelFile(
    parseValue("The first argument of saveModel", MODEL, model),
    parseValue("The second argument of saveModel", text(""), path),
  );
}

export async function modelFrom(caller: string, source: Model | string): Promise<Model> {
  const checked = parseValue(caller, MODEL_OR_PATH, source);
  return typeof checked === "string" ? readModelFile(checked) : checked;
}
