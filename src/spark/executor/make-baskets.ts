import { type BuildOptions, buildCohort } from "../../cleaning/build-cohort.ts";
import { type CodeTables, receiveTables } from "../../codes/shipped-tables.ts";
import type { Cohort } from "../../cohort/cohort.ts";
import { narrowCohort } from "../../cohort/filter.ts";
import type { CohortFilter } from "../../cohort/options.ts";
import { BATCH_ROWS, Collector } from "../../input/scan/collector.ts";
import type { RawRecords } from "../../input/scan/raw-records.ts";
import type { VisitRole } from "../../input/source/roles.ts";
import { type Baskets, basketsOf, countItems } from "../../mining/baskets.ts";
import type { MiningOptions } from "../../mining/options.ts";
import { type ItemTallies, tallyItems } from "../../weights/tallies.ts";
import { type Block, NUMBERS_A_BLOCK, packWording, TO_DRIVER } from "../blocks.ts";
import type { Agreement } from "../survey.ts";
import type { BasketBlock } from "./cut-baskets.ts";
import { lineEnd } from "./lines.ts";
import type { RowBlock } from "./row-router.ts";

export interface BasketJob extends Agreement {
  /** The columns of the row blocks. */
  columns: string[];
  tables?: CodeTables;
  options: BuildOptions & CohortFilter & Pick<MiningOptions, "basket">;
}

/** All that the driver learns of one partition's patients. */
export interface BasketReport extends Pick<Cohort, "summary" | "order"> {
  rowsReceived: number;
  basketCount: number;
  codes: string[];
  names: [code: string, name: string][];
  /** By this partition's item. */
  counts: Int32Array;
  tallies: ItemTallies;
  notices: string[];
}

function inInputOrder({ place: a }: RowBlock, { place: b }: RowBlock): number {
  return a[0] - b[0] || a[1] - b[1] || a[2] - b[2];
}

function collectRows(blocks: RowBlock[], { layout, columns, values }: BasketJob): { raw: RawRecords; rows: number } {
  const collector = new Collector();
  const { fields, addBatch } = collector.open(layout);
  const fieldsByPlace = columns.map((name) => fields.filter(({ column }) => column === name));
  let rows = 0;
  for (const { cells } of blocks.sort(inInputOrder)) {
    const view = new DataView(cells.buffer, cells.byteOffset, cells.length);
    for (let start = 0; start < cells.length;) {
      for (const fields of fieldsByPlace) {
        const end = lineEnd(cells, start);
        for (const { ids, dictionary } of fields)
          ids[rows % BATCH_ROWS] = dictionary.idOfBytes(view, start, end - start);
        start = end + 1;
      }
      if (++rows % BATCH_ROWS === 0) addBatch(BATCH_ROWS);
    }
  }
  addBatch(rows % BATCH_ROWS);
  const raw = collector.finish();
  for (const [role, texts] of Object.entries(values)) {
    for (const text of texts) raw.visit[role as VisitRole]?.dictionary.idOfText(text);
  }
  return { raw, rows };
}

function* inPieces({ starts, items }: Baskets): Generator<Baskets> {
  for (let first = 0, end = 1; end < starts.length; end++) {
    const offset = starts[first];
    if (starts[end] - offset < NUMBERS_A_BLOCK && end + 1 < starts.length) continue;
    yield {
      starts: starts.subarray(first, end + 1).map((start) => start - offset),
      items: items.subarray(offset, starts[end]),
    };
    first = end;
  }
}

/** Cleans one partition's patients with the code that one machine uses, and makes their baskets. */
export async function makeBaskets(
  key: number,
  blocks: RowBlock[],
  job: BasketJob,
): Promise<Block<BasketBlock | BasketReport>[]> {
  const { options, decisions, tables = {} } = job;
  receiveTables(tables);
  const { raw, rows } = collectRows(blocks.splice(0), job);
  const notices: string[] = [];
  const whole = await buildCohort(raw, {
    ...options,
    decisions,
    onNotice: (notice) => notices.push(packWording(notice)),
  });
  const cohort = narrowCohort(whole, options);
  const { codes, names = [] } = cohort.vocabulary;
  const baskets = basketsOf(cohort, options.basket);
  const report: BasketReport = {
    summary: cohort.summary,
    order: cohort.order,
    rowsReceived: rows,
    basketCount: baskets.starts.length - 1,
    codes,
    names: [...names],
    counts: countItems(baskets, codes.length),
    tallies: tallyItems(cohort),
    notices,
  };
  return [
    ...Array.from(inPieces(baskets), (piece) => ({ key, body: { codes, ...piece } })),
    { key: TO_DRIVER, body: report },
  ];
}
