import { TASK_OPTIONS } from "../options/common.ts";
import type { Given } from "../options/declare.ts";
import { parseOptions, parseValue } from "../options/parse.ts";
import { list, SWITCH, wholeNumber } from "../options/values.ts";
import type { Service } from "../server/options.ts";

export const OPEN_OPTIONS = {
  port: { ...wholeNumber(0, 65_535), default: 0, help: "on this computer; 0 takes any that is free" },
  browser: { ...SWITCH, default: true },
  ...TASK_OPTIONS,
};

export type OpenOptions = Given<typeof OPEN_OPTIONS>;

/** Starts the app for this computer alone, with any records and model that are named, and shows it in a browser. */
export async function open(input: string | readonly string[] = [], given?: OpenOptions): Promise<Service> {
  const options = parseOptions("open", OPEN_OPTIONS, given);
  const paths = parseValue("open", { ...list(""), takes: "a path, or an array of paths" }, [input].flat());
  return (await import("./start.ts")).startApp([...paths], options);
}
