import { type CodedColumn, type Ids, idsFor, type RawRecords } from "../input/scan/raw-records.ts";
import { type CodeCell, splitCell } from "../input/values/code-cells.ts";
import { NO_DIAGNOSIS, parseIcdVersion } from "../input/values/diagnosis.ts";
import { gather, tally } from "../support/typed-arrays.ts";
import type { CodeDecisions } from "./code-decisions.ts";
import type { Spelling } from "./code-readings.ts";
import type { RecordFilter } from "./record-filter.ts";

/** What the version column can say of a row: nothing, a version, or what cannot be parsed. */
const STATEMENTS = [0, 9, 10, Number.NaN];

/** The code column together with the version column. */
export interface CodeColumn {
  /** By diagnosis: its index in `cells`. */
  ids: Ids;
  /** Absent where no kept row has it, or its rows cannot be parsed. */
  cells: (CodeCell | undefined)[];
}

function countKept(ids: Ids, size: number, { starts }: RawRecords, dropped: Uint8Array): Int32Array {
  const counts = tally(ids, size);
  for (let record = dropped.indexOf(1); record >= 0; record = dropped.indexOf(1, record + 1)) {
    for (let i = starts[record]; i < starts[record + 1]; i++) counts[ids[i]]--;
  }
  return counts;
}

/** Numbers the pairs of a code and a statement that occur. */
function pairUp(code: CodedColumn, version: Ids, statements: Uint8Array): { ids: Ids; pairs: number[] } {
  const numbers = new Int32Array(STATEMENTS.length * code.dictionary.size).fill(-1);
  const ids = idsFor(numbers.length, code.ids.length);
  const pairs: number[] = [];
  for (let i = 0; i < ids.length; i++) {
    const pair = STATEMENTS.length * code.ids[i] + statements[version[i]];
    if (numbers[pair] < 0) numbers[pair] = pairs.push(pair) - 1;
    ids[i] = numbers[pair];
  }
  return { ids, pairs };
}

/** Joins the code and version columns, and counts the kept rows of each distinct cell. */
export function readCodeColumn(raw: RawRecords, filter: RecordFilter): CodeColumn {
  const { code, icd_version: version } = raw.diagnosis;
  const texts = code.dictionary.texts();
  if (!version) {
    const counts = countKept(code.ids, texts.length, raw, filter.dropped);
    return {
      ids: code.ids,
      cells: texts.map((text, id) => (counts[id] > 0 ? { text, count: counts[id] } : undefined)),
    };
  }
  const { meanings } = filter.parse("icd_version", version, parseIcdVersion);
  const statements = Uint8Array.from(meanings, (meaning) => STATEMENTS.findIndex((each) => Object.is(each, meaning)));
  const { ids, pairs } = pairUp(code, version.ids, statements);
  const counts = countKept(ids, pairs.length, raw, filter.dropped);
  const cells = pairs.map((pair, id): CodeCell | undefined => {
    const said = STATEMENTS[pair % STATEMENTS.length];
    if (Number.isNaN(said) || counts[id] === 0) return undefined;
    const text = texts[Math.floor(pair / STATEMENTS.length)];
    return { text, version: said === 9 || said === 10 ? said : undefined, count: counts[id] };
  });
  delete raw.diagnosis.icd_version;
  return { ids, cells };
}

/** Gives each diagnosis of a cell that lists several a row of its own. `firstParts` says where each cell's start. */
function spreadLists(raw: RawRecords, ids: Ids, firstParts: Int32Array): Ids {
  const { starts } = raw;
  let size = 0;
  for (let row = 0; row < ids.length; row++) size += firstParts[ids[row] + 1] - firstParts[ids[row]];
  const spread = idsFor(firstParts[firstParts.length - 1], size);
  const rows = new Int32Array(size);
  for (let record = 0, row = 0, next = 0; record + 1 < starts.length; record++) {
    for (; row < starts[record + 1]; row++) {
      for (let part = firstParts[ids[row]]; part < firstParts[ids[row] + 1]; part++) {
        rows[next] = row;
        spread[next++] = part;
      }
    }
    starts[record + 1] = next;
  }
  const { code, name } = raw.diagnosis;
  // One name beside a list is not the name of each.
  for (let row = 0; name && row < ids.length; row++)
    if (firstParts[ids[row] + 1] > firstParts[ids[row]] + 1) name.ids[row] = 0;
  for (const column of Object.values(raw.diagnosis)) if (column !== code) column.ids = gather(column.ids, rows);
  return spread;
}

/** Splits the cells into single diagnoses. The code column then holds each one's index among the spellings given. */
export function splitCodeColumn(
  raw: RawRecords,
  { ids, cells }: CodeColumn,
  { system, style }: CodeDecisions,
): (Spelling | undefined)[] {
  const spellings: (Spelling | undefined)[] = [];
  const firstParts = new Int32Array(cells.length + 1);
  for (let id = 0; id < cells.length; id++) {
    const cell = cells[id];
    const parts =
      cell?.text === NO_DIAGNOSIS ? [cell.text] : cell ? splitCell(cell.text, system !== "none", style) : [];
    for (const text of parts) spellings.push({ text, version: cell?.version });
    if (parts.length === 0) spellings.push(cell && { text: "" });
    firstParts[id + 1] = spellings.length;
  }
  raw.diagnosis.code.ids = spellings.length === cells.length ? ids : spreadLists(raw, ids, firstParts);
  return spellings;
}
