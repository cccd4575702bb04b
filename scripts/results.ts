// Makes docs/results.md from the public data sets in the folder that SEQUELA_DATA names.
import { execSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { evaluate } from "../src/api/evaluate.ts";
import { type DataSet, runTasks, type TaskResult } from "./results/frozen-tasks.ts";
import { type DataSetResult, resultsPage } from "./results/page.ts";

const DATA_SETS: DataSet[] = [
  {
    name: "NHDS",
    folder: "nhds-2010",
    file: "nhds2010.csv.gz",
    about:
      "The 2010 National Hospital Discharge Survey (CDC/NCHS): 151,551 US stays with no patient id, so each is its own\n" +
      "patient. Its survey weights are ignored.",
    tasks: { principal: "rest of the stay, from the main diagnosis", "first-three": "rest of the stay, from three" },
  },
  {
    name: "diabetes-130",
    folder: "diabetes-130",
    file: "diabetic_data.csv.gz",
    about:
      "101,766 stays of 71,518 patients with diabetes, three codes a stay (Clore, Cios, DeShazo and Strack, UCI,\n" +
      "doi:10.24432/C5230J, CC BY 4.0). There are no dates: stays are ordered by their ids.",
    tasks: { "next-visit": "next stay" },
  },
  {
    name: "MEPS",
    folder: "meps-icd9",
    file: "rounds.csv.gz",
    about:
      "The Medical Expenditure Panel Survey 2002-15 (AHRQ): conditions reported by the households of 200,093 people over\n" +
      "up to five rounds. It has no age, sex or main diagnosis, so back-off starts from a round's first code.",
    tasks: { "next-visit": "next round" },
  },
];

const data = process.env.SEQUELA_DATA;
if (!data) {
  console.error(`Set SEQUELA_DATA to the folder that holds ${DATA_SETS.map(({ folder }) => folder).join(", ")}.`);
  process.exit(1);
}

const results: DataSetResult[] = [];
const tasks: TaskResult[] = [];
for (const dataSet of DATA_SETS) {
  console.error(`Evaluating on ${dataSet.name}`);
  results.push({ dataSet, evaluation: await evaluate(join(data, dataSet.folder, dataSet.file)) });
  tasks.push(...(await runTasks(data, dataSet)));
}
writeFileSync("docs/results.md", resultsPage(results, tasks));
execSync("npx biome format --write docs/results.md");
console.error("Wrote docs/results.md");
