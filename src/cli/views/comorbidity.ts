import { titleOfGroup } from "../../codes/titles.ts";
import { conditions } from "../../comorbidity/indices.ts";
import { type NumberColumn, type Table, tableOf } from "../../output/table.ts";
import { percent, renderTable } from "../../output/text.ts";
import { counted } from "../../support/wording.ts";

const SCORES = {
  charlson: "Charlson",
  charlson_quan: "Charlson, Quan's weights",
  elixhauser: "Elixhauser, van Walraven's weights",
};

/** The spread of the scores, and how common each condition is. No row of a patient is shown. */
export async function comorbidityText({ columns, rowCount }: Table, noun: string): Promise<string> {
  const valuesOf = (name: string): Int32Array =>
    Int32Array.from((columns.find((column) => column.name === name) as NumberColumn).values);
  const meanOf = (values: Int32Array): number => values.reduce((sum, value) => sum + value, 0) / rowCount;
  const scores = Object.entries(SCORES).map(([name, title]) => ({ title, values: valuesOf(name).sort() }));
  const scoreTable = tableOf(scores, {
    Score: ({ title }) => title,
    Mean: ({ values }) => meanOf(values).toFixed(2),
    Median: ({ values }) => values[rowCount >> 1],
    Range: ({ values }) => `${values[0]} to ${values[rowCount - 1]}`,
  });
  const conditionTable = tableOf(conditions(), {
    Column: ({ index, label }) => `${index}_${label}`,
    Condition: ({ index, label }) => titleOfGroup(label, index),
    Share: ({ index, label }) => percent(meanOf(valuesOf(`${index}_${label}`))),
  });
  const summary = `Scored ${counted(rowCount, noun)}. For a row each, add -o scores.csv.`;
  return [await renderTable(conditionTable), await renderTable(scoreTable), summary].join("\n\n");
}
