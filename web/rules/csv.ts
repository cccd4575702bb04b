import { csvChunks } from "../../src/output/csv.ts";
import type { PublicModel } from "../../src/publish/public-model.ts";
import { selectRules } from "../../src/rules/rule-set.ts";
import { NAME_COLUMNS, ODDS, ruleTable, SIDE_COLUMNS, TESTS, USUAL_MEASURES } from "../../src/rules/rule-table.ts";

/** The chosen rules, or else all, as `sequela mine` writes them. */
export function csvOf({ rules, diseases, coding }: PublicModel, chosen?: Int32Array): Blob {
  const names = diseases.map(({ name }) => name);
  const columns = [
    ...SIDE_COLUMNS,
    ...USUAL_MEASURES,
    ...ODDS,
    ...TESTS,
    ...(names.some(Boolean) ? NAME_COLUMNS : []),
    "kind",
  ];
  const table = ruleTable(chosen ? selectRules(rules, chosen) : rules, { columns, names, coding });
  // Without the mark, Excel garbles names in other scripts.
  const mark = diseases.some(({ code, name }) => /\P{ASCII}/u.test(code + name)) ? "\ufeff" : "";
  return new Blob([mark, ...csvChunks(table)], { type: "text/csv;charset=utf-8" });
}
