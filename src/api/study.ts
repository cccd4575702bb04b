import { writeFile } from "node:fs/promises";
import { fullCodesNamed } from "../codes/grouping.ts";
import { FOLLOW_UP_OPTIONS } from "../cohort/options.ts";
import { stratumColumn } from "../cohort/strata.ts";
import { followCohort } from "../cohort/study.ts";
import type { Given } from "../options/declare.ts";
import { parseOptions, parseValue } from "../options/parse.ts";
import { holding, text } from "../options/values.ts";
import type { Table } from "../output/table.ts";
import { formatOfFile, writeTable } from "../output/write.ts";
import { DESIGN_OPTIONS } from "../study/options.ts";
import { runStudy } from "../study/run-study.ts";
import type { Study } from "../study/study.ts";
import { checkWritable, writeAtomically } from "../support/temporary.ts";
import { COHORT_OPTIONS, type CohortInput, loadHistories } from "./load-cohort.ts";

export const STUDY_OPTIONS = {
  ...DESIGN_OPTIONS,
  cohortOutput: { ...text("<file>"), heading: "Output", help: "also write the analysed rows, for R or Stata" },
  ...FOLLOW_UP_OPTIONS,
  ...COHORT_OPTIONS,
};

export type StudyOptions = Given<typeof STUDY_OPTIONS>;

export interface StudyResult extends Study {
  /** The analysed rows, a table for each outcome, for `writeTable`. */
  rows(): Table[];
}

/** A matched cohort study of one exposure and its outcomes. */
export async function study(input: CohortInput, given: StudyOptions): Promise<StudyResult> {
  const options = parseOptions("study", STUDY_OPTIONS, given);
  const { exposure, outcome, adjust, controls, by, cohortOutput } = options;
  if (cohortOutput !== undefined) {
    formatOfFile(cohortOutput);
    await checkWritable(cohortOutput);
  }
  const histories = await loadHistories(input, {
    ...options,
    keepApart: fullCodesNamed(options.keepApart, exposure, outcome, adjust, controls),
    stratum: stratumColumn(by) ?? options.stratum,
    patientIds: true,
  });
  const { study: result, rows } = await runStudy(followCohort(histories, options), options);
  if (cohortOutput !== undefined) await writeTable(rows(), cohortOutput, options);
  return { ...result, rows };
}

/** A study as one offline page, with rounded counts, which may be shared. It is written to `path` if that is given. */
export async function studyPage(result: Study, path?: string): Promise<string> {
  parseValue("studyPage", holding<Study>("design", "the result of study"), result);
  const { renderStudy } = await import("../publish/study/page.ts");
  const html = renderStudy(result);
  if (path !== undefined) await writeAtomically(path, (draft) => writeFile(draft, html), { shared: true });
  return html;
}
