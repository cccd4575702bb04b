import type { NameOption } from "../support/option-names.ts";
import type { Progress } from "../support/task.ts";
import { type Given, optionGroup, type Parsed } from "./declare.ts";
import { custom, holding, SIZE, wholeNumber } from "./values.ts";

const callback = <T>(): ReturnType<typeof custom<T>> => custom<T>("a function", (value) => typeof value === "function");

/** How a caller watches and stops long work. */
export const TASK_OPTIONS = {
  /** Stops the work: its promise rejects with the signal's reason, and nothing is left on disk. */
  signal: holding<AbortSignal>("aborted", "an AbortSignal"),
  onProgress: callback<(progress: Progress) => void>(),
  /** Receives what Sequela decided for itself and what it left out, a sentence at a time. */
  onNotice: callback<(message: string) => void>(),
  /** Spells the options that a notice names. Default: as the library does. */
  nameOption: callback<NameOption>(),
};

export const RESOURCE_OPTIONS = optionGroup(
  { heading: "Resources" },
  {
    threads: { ...wholeNumber(1, 1024), help: "changes the speed, never the result (default: one a core)" },
    memoryLimit: { ...SIZE, help: "such as 4GB (default: most of the machine's)" },
  },
);

export type ResourceOptions = Parsed<typeof RESOURCE_OPTIONS>;
export type Task = Given<typeof TASK_OPTIONS>;
