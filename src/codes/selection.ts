import { SequelaError } from "../support/errors.ts";
import type { Task } from "../support/task.ts";
import { indexesWhere } from "../support/typed-arrays.ts";
import { firstFew } from "../support/wording.ts";
import { definitionsOf, holdsCategory } from "./definitions.ts";
import { grouperOf } from "./grouper.ts";
import { categoryOrKeptApart, inOwnVersion, itemsOf } from "./grouping.ts";
import { icdOfPrinted, isGroupLabel, listKey, printIcd } from "./icd.ts";
import { type CodeList, type CodeRange, inRange, parseRanges, rangeEnds, termsOf } from "./ranges.ts";
import { createTextFinder } from "./resolver.ts";
import type { Coding, Vocabulary } from "./vocabulary.ts";
import { isGrouped } from "./vocabulary.ts";

type Items = Pick<Vocabulary, "codes" | "coding">;

const WHOLE_NUMBER = /^\d+$/;

/** Opaque items have no list order, so only a range of whole numbers means anything. */
function numbersBetween(term: string, codes: readonly string[]): number[] {
  const ends = rangeEnds(term);
  if (ends.length !== 2 || !ends.every((end) => WHOLE_NUMBER.test(end))) return [];
  const [least, most] = ends.map(BigInt);
  const isBetween = (code: string): boolean => WHOLE_NUMBER.test(code) && BigInt(code) >= least && BigInt(code) <= most;
  return [...indexesWhere(codes.length, (item) => isBetween(codes[item]))];
}

function checkedRanges(term: string, coding: Coding, key: string): CodeRange[] {
  const ranges = parseRanges(term);
  if (ranges.length === 0 && !isGrouped(coding) && !isGroupLabel(term, coding)) {
    throw new SequelaError(
      (option) =>
        `${option(key)} takes ICD codes and ranges within one version, such as 140-239,V10 or E10-E14,I50, not "${term}".`,
    );
  }
  const forward = ranges.filter((range) => range.firstKey <= range.lastKey || range.firstKey.startsWith(range.lastKey));
  if (forward.length === 0 && ranges.length > 0) {
    throw new SequelaError(
      (option) => `The range ${term} in ${option(key)} runs against the order of the ICD list. Swap its ends.`,
    );
  }
  const own = inOwnVersion(forward, coding);
  const typed = own.filter((range) => forward.includes(range));
  for (const end of coding.group === "category" ? typed.flatMap((range) => [range.first, range.last]) : []) {
    const item = categoryOrKeptApart(end, coding);
    if (item.code === end.code) continue;
    const [full, category] = [end, item].map((icd) => printIcd(icd, coding.system));
    throw new SequelaError(
      (option) =>
        `${option(key)} names ${full}, but these diagnoses are already grouped as ${category}. ` +
        `Name ${category}, or start again from the records with ${option({ group: "code" })}.`,
    );
  }
  // Groups know the codes of both versions, and a code with no equivalent is an item in its own.
  return [...new Set([...own, ...(own.length === 0 || isGrouped(coding) || coding.isConverted ? forward : [])])];
}

/** The groups that hold any code of the range: a group cannot be taken in part. */
function groupsMeeting(range: CodeRange, coding: Coding): string[] {
  const groups = [...(grouperOf(coding)?.members() ?? [])]
    .filter(([, members]) => members.some((member) => inRange(member.firstKey, range)))
    .map(([group]) => group);
  const ends = [range.first, range.last];
  const named = definitionsOf(coding).filter(
    (definition) =>
      ends.some((end) => holdsCategory(definition, end)) ||
      definition.terms.every((term) => inRange(term.firstKey, range)),
  );
  return [
    ...groups,
    ...named.map(({ name }) => name),
    ...(isGrouped(coding) ? ends.flatMap((end) => itemsOf(end, coding)) : []),
  ];
}

/** 1 for each item that the list names, singly or in a range, and the entries that match nothing. */
export function matchCodes(
  list: CodeList,
  { codes, coding }: Items,
  key: string,
  task: Task = {},
): { selected: Uint8Array; unmatched: string[] } {
  const findText = createTextFinder(codes);
  const icds = codes.map((code) => icdOfPrinted(code, coding));
  const keys = icds.map((icd) => (icd ? listKey(icd) : ""));

  function itemsNamed(term: string): number[] {
    const named = findText(term);
    if (named >= 0 && !icds[named]) return [named];
    if (coding.system === "none") return [...itemsOf(term, coding).map(findText), ...numbersBetween(term, codes)];
    const ranges = checkedRanges(term, coding, key);
    const listed = ranges.map((range) => indexesWhere(codes.length, (item) => inRange(keys[item], range)));
    const typed = parseRanges(term);
    if (
      typed.length > 1 &&
      new Set(listed.flatMap((items) => (items.length > 0 ? keys[items[0]].slice(0, 2) : []))).size > 1 &&
      (coding.system === "mixed" || coding.isConverted)
    ) {
      task.onNotice?.(
        (option) =>
          `${term} in ${option(key)} matches codes of both ICD versions. For one, write icd9: or icd10: first.`,
      );
    }
    const groups = ranges.flatMap((range) => groupsMeeting(range, coding)).map(findText);
    return [...listed.flatMap((items) => [...items]), ...groups];
  }

  const selected = new Uint8Array(codes.length);
  const unmatched: string[] = [];
  for (const term of termsOf(list, (text) => findText(text) >= 0)) {
    const items = itemsNamed(term).filter((item) => item >= 0);
    for (const item of items) selected[item] = 1;
    if (items.length === 0) unmatched.push(term);
  }
  return { selected, unmatched };
}

/** As `matchCodes`, with a notice of the entries that match nothing. */
export function selectCodes(list: CodeList, items: Items, key: string, task: Task = {}): Uint8Array {
  const { selected, unmatched } = matchCodes(list, items, key, task);
  if (unmatched.length > 0)
    task.onNotice?.((option) => `No diagnosis in the data matches ${firstFew(unmatched)} in ${option(key)}.`);
  return selected;
}

/** 1 for each item that `exclude` names, where it was given. */
export function excludedItems(items: Items, exclude: CodeList | undefined, task?: Task): Uint8Array {
  return exclude === undefined ? new Uint8Array(items.codes.length) : selectCodes(exclude, items, "exclude", task);
}
