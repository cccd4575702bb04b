import { SequelaError } from "../support/errors.ts";
import { text } from "./values.ts";

function readSettings(path: string): Record<string, unknown> {
  let settings: unknown;
  try {
    settings = JSON.parse(new TextDecoder().decode(process.getBuiltinModule("node:fs").readFileSync(path)));
  } catch (error) {
    const cause = error instanceof SyntaxError ? "is not valid JSON" : "cannot be read";
    throw new SequelaError(`The settings file ${path} ${cause}. \`sequela inspect\` can save one.`);
  }
  if (settings?.constructor === Object) return settings as Record<string, unknown>;
  throw new SequelaError(`The settings file ${path} must hold one object of options, such as { "dateOrder": "dmy" }.`);
}

export const SETTINGS_OPTIONS = {
  settings: {
    ...text("<file>"),
    heading: "Input",
    expand: readSettings,
    help: "a JSON file of options, by their names in the library; flags override it",
  },
};
