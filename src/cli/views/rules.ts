import type { MineOptions, MineResult, Rule } from "../../api/mine.ts";
import { parseSort } from "../../output/sort.ts";
import { tableOf } from "../../output/table.ts";
import { percent, readableNumber, renderTable } from "../../output/text.ts";
import { counted, withCommas } from "../../support/wording.ts";

type Cells = Record<string, (rule: Rule) => string | number>;

function side(rule: Rule, name: "antecedent" | "consequent"): string {
  const names = rule[`${name}_name`] as string[] | undefined;
  return rule[name].map((code, i) => (names && names[i] !== code ? `${code} ${names[i]}` : code)).join("\n+ ");
}

function ratio(value: number): string {
  return Number.isFinite(value) && value < 100 ? value.toFixed(value < 10 ? 2 : 1) : readableNumber(value);
}

function interval(rule: Rule, name: string): string {
  const [value, low, high] = ["", "_low", "_high"].map((end) => rule[name + end] as number);
  return Number.isNaN(low) ? ratio(value) : `${ratio(value)} (${ratio(low)}-${ratio(high)})`;
}

/** The few columns that a person reads, out of those that the result has. */
function readableCells(result: MineResult, { basket = "patient", sort }: MineOptions): Cells {
  const { table, strata } = result;
  const has = (name: string): boolean => table.columns.some((column) => column.name === name);
  const cells: Cells = {
    [`If a ${basket} has`]: (rule) => side(rule, "antecedent"),
    "then also": (rule) => side(rule, "consequent"),
    count: (rule) => rule.count,
  };
  if (has("expected_count")) cells.expected = (rule) => rule.expected_count;
  cells.confidence = (rule) => percent(rule.confidence);
  cells.lift = (rule) => ratio(rule.lift);
  for (const { label } of strata) {
    cells[`${label}\nconf. (lift)`] = (rule) => {
      const [confidence, lift] = [rule[`confidence_${label}`], rule[`lift_${label}`]] as number[];
      return Number.isNaN(lift) ? "-" : `${percent(confidence)} (${ratio(lift)})`;
    };
  }
  if (has("odds_ratio")) cells["odds ratio"] = (rule) => interval(rule, "odds_ratio");
  if (has("adjusted_odds_ratio")) cells.adjusted = (rule) => interval(rule, "adjusted_odds_ratio");
  if (has("q_value")) cells.q = (rule) => (rule.q_value < 1e-300 ? "<1e-300" : readableNumber(rule.q_value));
  if ([...result].some(({ kind }) => kind !== "clinical")) cells.kind = (rule) => rule.kind;
  const sorted = sort === undefined ? "" : parseSort(sort).column;
  if (has(sorted) && !["antecedent", "consequent", "confidence", "lift"].includes(sorted)) {
    cells[sorted] = (rule) => rule[sorted] as number;
  }
  return cells;
}

function summary(
  { table, total, notable, basketCount }: MineResult,
  { basket = "patient", pairs, sort }: MineOptions,
): string {
  const found = `${counted(total, pairs ? "pair" : "rule")} among ${counted(basketCount, basket)}`;
  if (total === 0 || (table.rowCount === total && notable !== 0)) return `${found}.`;
  const pruned =
    notable === undefined
      ? ""
      : notable === 0
        ? "; none is significant (q < 0.05), so these may be chance"
        : `; ${withCommas(notable)} of them significant (q < 0.05) and better than any shorter rule`;
  if (table.rowCount === total) return `${found}${pruned}.`;
  const which =
    sort === undefined
      ? `most striking, clinical findings first${pairs ? ", together and then apart" : ""}`
      : `first by ${sort}`;
  return (
    `${found}${pruned}.\nShown: the ${withCommas(table.rowCount)} ${which}. ` +
    `For all ${withCommas(total)}, add -o rules.csv (or .json, .parquet); to see more here, --show N.`
  );
}

export function rulesTable(result: MineResult, options: MineOptions): Promise<string> {
  return renderTable(options.columns ? result.table : tableOf([...result], readableCells(result, options)));
}

/** The rules for people: their table, how many more there are, and how to get them. */
export async function rulesText(result: MineResult, options: MineOptions): Promise<string> {
  if (result.total === 0) return summary(result, options);
  return `${await rulesTable(result, options)}\n\n${summary(result, options)}`;
}
