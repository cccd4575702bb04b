import type { Layout, Role, ValueMap } from "../source/roles.ts";
import { parseAgeUnit } from "./age.ts";
import { folded, parseNumber, wordOf } from "./text.ts";

export type Respellers = Partial<Record<Role, (text: string) => string>>;

const FLAGGED_DEATH = { 0: "", 1: "died" };
const HES_INFANTS = Object.fromEntries([1, 2, 3, 4, 5, 6, 7].map((band) => [7000 + band, "0"]));

/** What the values of some public layouts mean, by the header of their column. */
const KNOWN_VALUES: Record<string, ValueMap> = {
  female: { sex: { 0: "male", 1: "female" } },
  ...Object.fromEntries(["3100", "f3100", "p31"].map((field) => [field, { sex: { 0: "female", 1: "male" } }])),
  died: { outcome: FLAGGED_DEATH },
  morte: { outcome: FLAGGED_DEATH },
  codidade: { age_unit: { 0: "", 1: "hours", 2: "days", 3: "months", 4: "years", 5: "past 100" } },
  startage: { age: HES_INFANTS },
  admiage: { age: HES_INFANTS },
};

/** As values are compared: in any case, and 1.0 as 1. */
const keyOf = (text: string): string => folded(text).replace(/^(-?\d+)\.0+$/, "$1");

/** The unit that a header such as `Age (months)` gives its ages, unless that is years. */
function unitInHeader(column: string | undefined): string | undefined {
  const word = column?.split(/[^\p{L}]+/u).findLast((each) => each.length > 1 || /[^ -~]/.test(each));
  return word && (parseAgeUnit(word) ?? 1) !== 1 ? word : undefined;
}

/** For each role whose values mean something else than they say, by the user's word or their header, what puts that right. */
export function respellersFor({ visit }: Layout, given: ValueMap = {}): Respellers {
  const values: ValueMap = {};
  for (const [role, column] of Object.entries(visit) as [Role, string][]) {
    // A joined table's columns are called after it, as in `patients.FEMALE`.
    const known = [column, column.replace(/^[^.]*\./, "")]
      .map(wordOf)
      .find((name) => Object.hasOwn(KNOWN_VALUES, name));
    if (known && KNOWN_VALUES[known][role]) values[role] = KNOWN_VALUES[known][role];
  }
  const respellers: Respellers = {};
  for (const role of Object.keys({ ...values, ...given }) as Role[]) {
    const meanings = new Map(
      Object.entries({ ...values[role], ...given[role] }).map(([value, meaning]) => [keyOf(value), meaning]),
    );
    respellers[role] = (text) => meanings.get(keyOf(text)) ?? text;
  }
  const unit = visit.age_unit ? undefined : unitInHeader(visit.age);
  const { age = (text: string): string => text } = respellers;
  if (unit) respellers.age = (text) => ((parseNumber(age(text)) ?? -1) >= 0 ? `${age(text)} ${unit}` : age(text));
  return respellers;
}
