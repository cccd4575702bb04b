import type { Command } from "commander";
import { STUDY_OPTIONS, type StudyOptions, study, studyPage } from "../../api/study.ts";
import type { Given } from "../../options/declare.ts";
import { parseOptions } from "../../options/parse.ts";
import { choice, text } from "../../options/values.ts";
import { writeChunks } from "../../output/chunks.ts";
import { SequelaError } from "../../support/errors.ts";
import { checkWritable } from "../../support/temporary.ts";
import { addFlags, addInputArgument } from "../flags.ts";
import { refuseToOverwrite } from "../overwrite.ts";
import { notify, print, terminalTask } from "../terminal.ts";
import { studyText } from "../views/study.ts";

const OUTPUT_OPTIONS = {
  output: {
    ...text("<file>"),
    short: "o",
    heading: "Output",
    help: "write a page to share (.html), or the exact results (.json)",
  },
  format: {
    ...choice(["table", "json"]),
    heading: "Output",
    help: "the form on standard output (default: a summary for people)",
  },
};

async function run(
  inputs: string[],
  { output, format, ...options }: StudyOptions & Given<typeof OUTPUT_OPTIONS>,
  command: Command,
): Promise<void> {
  parseOptions("study", OUTPUT_OPTIONS, { output, format });
  if (output !== undefined) {
    if (!/\.(?:html?|json)$/i.test(output))
      throw new SequelaError("-o takes a .html or .json file. For the analysed rows, add --cohort-output FILE.");
    await checkWritable(output);
    refuseToOverwrite(output, command);
  }
  if (options.cohortOutput !== undefined) refuseToOverwrite(options.cohortOutput, command, "cohortOutput");
  const result = await study(inputs, { ...options, ...terminalTask() });
  const json = (): string => JSON.stringify(result, undefined, 2);
  if (output === undefined) return print(format === "json" ? json() : await studyText(result));
  await (/\.json$/i.test(output) ? writeChunks(output, [`${json()}\n`]) : studyPage(result, output));
  notify(`Wrote ${output}.`);
}

export function define(command: Command): void {
  addInputArgument(command.description("Run a matched cohort study of one exposure"));
  addFlags(command, { ...OUTPUT_OPTIONS, ...STUDY_OPTIONS }).action(run);
}
