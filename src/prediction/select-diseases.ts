import { gather, startsOfRuns } from "../support/typed-arrays.ts";
import type { Answer, PredictorParts } from "./types.ts";

/** The wanted rows, of a table that has `rowCount` in each of its blocks. */
function selectRows(table: Int16Array, rowCount: number, rows: Int32Array, width: number): Int16Array {
  const blocks = table.length / (rowCount * width) || 0;
  const selected = new Int16Array(blocks * rows.length * width);
  for (let block = 0, to = 0; block < blocks; block++) {
    for (const row of rows) {
      const from = (block * rowCount + row) * width;
      for (let i = 0; i < width; i++) selected[to++] = table[from + i];
    }
  }
  return selected;
}

function selectFromAnswer({ question, rules, coefficients }: Answer, kept: Int32Array): Answer {
  const diseases = rules.starts.length - 1;
  const numbers = new Int32Array(diseases).fill(-1);
  for (const [number, disease] of kept.entries()) numbers[disease] = number;
  const consequentOf = (rule: number): number => numbers[rules.consequents[rule]];
  const runs = Array.from(kept, (disease) => {
    const run: number[] = [];
    for (let rule = rules.starts[disease]; rule < rules.starts[disease + 1]; rule++) {
      if (consequentOf(rule) >= 0) run.push(rule);
    }
    return run.sort((a, b) => consequentOf(a) - consequentOf(b));
  });
  const keptRules = Int32Array.from(runs.flat());
  const rowsOf = (table: Int16Array, rowCount: number, rows: Int32Array): Int16Array =>
    selectRows(table, rowCount, rows, table.length / rowCount || 0);
  return {
    question,
    rules: {
      starts: startsOfRuns(Int32Array.from(runs, ({ length }) => length)),
      consequents: Uint16Array.from(keptRules, consequentOf),
      counts: gather(rules.counts, keptRules),
      totals: gather(rules.totals, keptRules),
    },
    coefficients: {
      ...coefficients,
      baselines: selectRows(coefficients.baselines, diseases, kept, 1),
      biases: rowsOf(coefficients.biases, diseases, kept),
      rules: rowsOf(coefficients.rules, rules.counts.length, keptRules),
      antecedents: rowsOf(coefficients.antecedents, diseases, kept),
      consequents: rowsOf(coefficients.consequents, diseases, kept),
    },
  };
}

/** The predictor of just the `kept` diseases, numbered in that order. It says the same of them. */
export function selectDiseases(parts: PredictorParts, kept: Int32Array): PredictorParts {
  const { codes, versions, otherPeriods } = parts;
  return {
    ...parts,
    ...selectFromAnswer(parts, kept),
    codes: Array.from(kept, (disease) => codes[disease]),
    versions: versions && gather(versions, kept),
    otherPeriods: otherPeriods?.map((answer) => selectFromAnswer(answer, kept)),
  };
}
