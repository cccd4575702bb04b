import { settingNumber } from "../codes/settings.ts";
import { type Cohort, UNKNOWN_SEX } from "../cohort/cohort.ts";
import { EMPTY } from "../input/scan/dictionary.ts";
import type { CodedColumn, RawRecords } from "../input/scan/raw-records.ts";
import { REASONS } from "../input/source/exclusions.ts";
import { parseAge, parseAgeUnit } from "../input/values/age.ts";
import { parseSexes } from "../input/values/sex.ts";
import { parseSetting, parseVisitOrder, saysDied } from "../input/values/stay.ts";
import { isMissing, isUnknown, parseNumber, tidyText } from "../input/values/text.ts";
import { sortOrder } from "../support/sort-order.ts";
import type { Task } from "../support/task.ts";
import { indexesWhere } from "../support/typed-arrays.ts";
import { firstFew } from "../support/wording.ts";
import { type DateOptions, type DateOrders, type DateRole, readDates } from "./dates.ts";
import type { RecordFilter } from "./record-filter.ts";

/** What the values of each visit-level column mean, by their number in its dictionary. */
export interface VisitValues extends Partial<Record<DateRole, Float64Array>> {
  order: Cohort["order"];
  /** Each visit order's place among the others, from 1; 0 where there is none. */
  places?: Int32Array;
  /** By the value of the unit, if there is such a column, and then by that of the age. */
  ages?: Float64Array[];
  sexes?: Uint8Array;
  settings?: Uint8Array;
  /** By outcome: 1 where it is death. Absent if none is. */
  deaths?: Uint8Array;
  stratum?: { labels: string[]; indexes: Int32Array };
}

function readPlaces(column: CodedColumn, filter: RecordFilter): Int32Array {
  const { meanings } = filter.parse("visit_order", column, parseVisitOrder);
  const places = new Int32Array(meanings.length);
  let place = 0;
  let last = Number.NaN;
  for (const id of sortOrder(meanings, "ascending")) {
    if (Number.isNaN(meanings[id])) break;
    if (meanings[id] !== last) place++;
    places[id] = place;
    last = meanings[id];
  }
  return places;
}

function readAges(age: CodedColumn, unit: CodedColumn | undefined, filter: RecordFilter): Float64Array[] {
  const inYears = filter.parse("age", age, parseAge).meanings;
  if (!unit) return [inYears];
  const units = filter.parse("age_unit", unit, (text) => parseAgeUnit(text) ?? (isUnknown(text) ? 1 : undefined));
  const byUnit = new Map([[1, inYears]]);
  return Array.from(units.meanings, (years) => {
    const ages = byUnit.get(years) ?? inYears.map((_, id) => parseAge(age.dictionary.text(id), years) ?? Number.NaN);
    byUnit.set(years, ages);
    return ages;
  });
}

function readSexes(column: CodedColumn, filter: RecordFilter, task: Task): Uint8Array {
  const texts = column.dictionary.texts();
  const sexes = parseSexes(texts);
  const unclear = indexesWhere(texts.length, (id) => sexes[id] === undefined);
  if (filter.first(column, unclear) !== undefined) {
    // Longer text may be a name that slipped a column.
    const shown = new Set(
      Array.from(unclear, (id) => (/^[ -~]{1,3}$/.test(texts[id]) ? `"${texts[id]}"` : "other text")),
    );
    task.onNotice?.(
      (option) =>
        `The sex is taken as unknown where it is ${firstFew([...shown].sort(), 4)}. Say which is which, as in ${option({ values: { sex: { 1: "female", 0: "male" } } })}`,
    );
  }
  return Uint8Array.from(sexes, (sex) => sex ?? UNKNOWN_SEX);
}

function readStratum({ dictionary }: CodedColumn): VisitValues["stratum"] {
  const texts = dictionary.texts().map(tidyText);
  const byNumber = (a: string, b: string): number => (parseNumber(a) ?? Infinity) - (parseNumber(b) ?? Infinity) || 0;
  const labels = [...new Set(texts.filter((text) => !isMissing(text)))].sort().sort(byNumber);
  const indexOf = new Map(labels.map((label, index) => [label, index]));
  return { labels, indexes: Int32Array.from(texts, (text) => indexOf.get(text) ?? -1) };
}

/** Understands the visit-level columns, and leaves out the records that lack what orders their visit. */
export function readVisitValues(
  raw: RawRecords,
  filter: RecordFilter,
  dateOrders: DateOrders | undefined,
  task: DateOptions & Task,
): VisitValues {
  const { patient_id, visit_id, date, visit_order, age, age_unit, sex, setting, outcome, stratum } = raw.visit;
  const deaths = outcome && Uint8Array.from(outcome.dictionary.texts(), (text) => Number(saysDied(text)));
  const dates = readDates(raw, filter, dateOrders, task);
  const places = visit_order && readPlaces(visit_order, filter);
  let order: Cohort["order"] = "none";
  if (date) {
    order = "date";
    filter.drop(
      date,
      indexesWhere(date.dictionary.size, (id) => Number.isNaN(dates.date?.[id])),
      REASONS.noDate,
    );
  } else if (visit_order) {
    order = "visit_order";
    filter.drop(
      visit_order,
      indexesWhere(visit_order.dictionary.size, (id) => !places?.[id]),
      REASONS.noOrder,
    );
  } else if (visit_id && patient_id) {
    order = "visit_id";
    filter.drop(visit_id, [EMPTY], REASONS.noVisitId);
  }
  return {
    ...dates,
    order,
    places,
    ages: age && readAges(age, age_unit, filter),
    sexes: sex && readSexes(sex, filter, task),
    settings: setting && Uint8Array.from(setting.dictionary.texts(), (text) => settingNumber(parseSetting(text))),
    deaths: deaths?.includes(1) ? deaths : undefined,
    stratum: stratum && readStratum(stratum),
  };
}
