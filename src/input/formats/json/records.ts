import { SequelaError } from "../../../support/errors.ts";
import { withCommas } from "../../../support/wording.ts";
import { normalName } from "../../columns/column-names.ts";
import { detectFileEncoding } from "../../files/encoding.ts";
import { distinctNames } from "../../files/header.ts";
import type { SourceContext, SqlTable } from "../../source/source.ts";
import { csvLine, stagedSql, stageFile } from "../staging.ts";
import { type FlatRow, parseKeepingDigits, rowsOf } from "./flatten.ts";
import { type BadLines, eachValue, jsonPieces } from "./pieces.ts";

const MOST_KEYS = 2000;

/** A file of JSON records, one a line or in an array, as a table with a column for each key that any of them has. */
export async function openJsonRecords(path: string, context: SourceContext, badLines: BadLines): Promise<SqlTable> {
  const keys: string[] = [];
  const places = new Map<string, number>();
  const placesByNormalName = new Map<string, number>();

  function placeOf(key: string): number {
    const place = placesByNormalName.get(normalName(key)) ?? keys.push(key) - 1;
    placesByNormalName.set(normalName(key), place);
    if (places.set(key, place).size <= MOST_KEYS) return place;
    throw new SequelaError(`${path} has over ${withCommas(MOST_KEYS)} different keys. Give each record the same ones.`);
  }

  /** How many cells the first line has. Only if later ones have more must DuckDB pad them, on one thread. */
  let narrowest: number | undefined;

  function lineOf(row: FlatRow): string {
    const cells = new Array<string>(keys.length);
    for (const key in row) cells[places.get(key) ?? placeOf(key)] ||= String(row[key] ?? "");
    narrowest ??= cells.length;
    return csvLine(cells);
  }

  async function* text(): AsyncGenerator<string> {
    for await (const piece of jsonPieces(path, await detectFileEncoding(path), context.task)) {
      let lines = "";
      const take = (json: string): void => {
        for (const row of rowsOf(parseKeepingDigits(json))) lines += lineOf(row);
      };
      badLines.add(path, eachValue(piece, take));
      yield lines;
    }
  }

  const staged = await stageFile(context, text());
  if (keys.length === 0) throw new SequelaError(`${path} holds no records.`);
  const columns = distinctNames(keys);
  return { name: path, columns, sql: stagedSql(staged, columns, { ragged: narrowest !== keys.length }) };
}
