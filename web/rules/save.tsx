import type { ReactNode } from "react";
import { csvChunks } from "../../src/output/csv.ts";
import type { Table } from "../../src/output/table.ts";
import { MOST_WORKBOOK_ROWS, workbookOf } from "../../src/output/workbook.ts";
import type { PublicModel } from "../../src/publish/public-model.ts";
import { ruleCount, selectRules } from "../../src/rules/rule-set.ts";
import { NAME_COLUMNS, ODDS, ruleTable, SIDE_COLUMNS, TESTS, USUAL_MEASURES } from "../../src/rules/rule-table.ts";
import { withCommas } from "../../src/support/wording.ts";
import { Button } from "../parts/controls.tsx";
import { aboutFile, download, fileName } from "../parts/download.ts";
import { useExplorer } from "../shell/explorer.ts";

/** The chosen rules, or else all, as `sequela mine` writes them. */
function tableOfRules({ rules, diseases, coding }: PublicModel, chosen?: Int32Array): Table {
  const names = diseases.map(({ name }) => name);
  const columns = [
    ...SIDE_COLUMNS,
    ...USUAL_MEASURES,
    ...ODDS,
    ...TESTS,
    ...(names.some(Boolean) ? NAME_COLUMNS : []),
    "kind",
  ];
  return ruleTable(chosen ? selectRules(rules, chosen) : rules, { columns, names, coding });
}

function csvOf(model: PublicModel, chosen?: Int32Array): Blob {
  // Without the mark, Excel garbles names in other scripts.
  const mark = model.diseases.some(({ code, name }) => /\P{ASCII}/u.test(code + name)) ? "\ufeff" : "";
  return new Blob([mark, ...csvChunks(tableOfRules(model, chosen))], { type: "text/csv;charset=utf-8" });
}

export function SaveRules({ chosen, filter }: { chosen: Int32Array; filter: string }): ReactNode {
  const { model } = useExplorer();
  const isPart = chosen.length < ruleCount(model.rules);

  async function saveWorkbook(): Promise<void> {
    const cut = `These are the first ${withCommas(MOST_WORKBOOK_ROWS)} of ${withCommas(chosen.length)} rules. The CSV file holds all.`;
    const about = [...aboutFile(model, filter), ...(chosen.length > MOST_WORKBOOK_ROWS ? [cut] : [])];
    const table = tableOfRules(model, chosen.subarray(0, MOST_WORKBOOK_ROWS));
    download(fileName(model, "rules", filter, "xlsx"), await workbookOf(table, about));
  }

  return (
    <>
      {chosen.length > 0 && (
        <Button onClick={saveWorkbook}>
          Save {chosen.length > MOST_WORKBOOK_ROWS ? `the first ${withCommas(MOST_WORKBOOK_ROWS)}` : "these"} as a
          workbook
        </Button>
      )}
      {chosen.length > 0 && isPart && (
        <Button onClick={() => download(fileName(model, "chosen rules", filter, "csv"), csvOf(model, chosen))}>
          Save these as CSV
        </Button>
      )}
      <Button onClick={() => download(fileName(model, "rules", "", "csv"), csvOf(model))}>Save all as CSV</Button>
    </>
  );
}
