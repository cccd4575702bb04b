import { convertIcd } from "./conversion.ts";
import { categoryOf, ICD_VERSIONS, type IcdCode, listKey } from "./icd.ts";
import { type CodeRange, inRange, parseEntries, rangeOf } from "./ranges.ts";
import { shippedTable } from "./shipped-tables.ts";
import { entriesOf, nearestEntry } from "./table.ts";
import { type BuiltInGroup, type Coding, isBuiltIn } from "./vocabulary.ts";

/** A table of codes and groups, indexed. */
export interface Grouper {
  /** The groups of the code, else of the nearest code above it, else of the ranges that hold it. */
  groupsOf(code: IcdCode | string): readonly string[];
  /** The codes and ranges of each group. */
  members(): Map<string, CodeRange[]>;
}

type Pairs = NonNullable<Coding["grouper"]>;

function append<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** A table that has no code of a version is asked about that code's conversion. */
function inEitherVersion(
  hasVersion: (version: number) => boolean,
  groupsOf: (icd: IcdCode) => readonly string[],
): (icd: IcdCode) => readonly string[] {
  return (icd) => {
    const asked = hasVersion(icd.version) ? icd : convertIcd(icd)?.icd;
    return asked ? groupsOf(asked) : [];
  };
}

function indexFile(pairs: Pairs, isIcd: boolean): Grouper {
  const byText = new Map<string, string[]>();
  const byKey = new Map<string, string[]>();
  const spans: [CodeRange, string][] = [];
  const members = new Map<string, CodeRange[]>(pairs.map(([, group]) => [group, []]));
  const versions = new Set<number>();
  for (const [code, group] of pairs) append(byText, code, group);
  for (const [entry, ranges] of isIcd ? parseEntries(pairs.map(([code]) => code)).entries() : []) {
    const group = pairs[entry][1];
    for (const range of ranges) {
      members.get(group)?.push(range);
      versions.add(range.first.version);
      if (range.firstKey === range.lastKey) append(byKey, range.firstKey, group);
      else spans.push([range, group]);
    }
  }
  const ofIcd = inEitherVersion(
    (version) => versions.has(version),
    (icd) => {
      const key = listKey(icd);
      const shortest = listKey(categoryOf(icd)).length;
      for (let length = key.length; length >= shortest; length--) {
        const groups = byKey.get(key.slice(0, length));
        if (groups) return groups;
      }
      return spans.filter(([range]) => inRange(key, range)).map(([, group]) => group);
    },
  );
  return {
    groupsOf: (code) => (typeof code === "string" ? (byText.get(code) ?? []) : ofIcd(code)),
    members: () => members,
  };
}

const groupsIn = (value = ""): string[] => (value === "" ? [] : value.split(" "));

function indexBuiltIn(name: BuiltInGroup): Grouper {
  const ofIcd = inEitherVersion(
    (version) => name !== "ccsr" || version === 10,
    ({ version, code }) => groupsIn(nearestEntry(shippedTable(name, version), code)?.value),
  );
  let members: Map<string, CodeRange[]> | undefined;
  function listMembers(): Map<string, CodeRange[]> {
    const found = new Map<string, CodeRange[]>();
    for (const version of ICD_VERSIONS) {
      for (const [code, groups] of entriesOf(shippedTable(name, version))) {
        for (const group of groupsIn(groups)) append(found, group, rangeOf({ version, code }));
      }
    }
    return found;
  }
  return {
    groupsOf: (code) => (typeof code === "string" ? [] : ofIcd(code)),
    members: () => (members ??= listMembers()),
  };
}

const indexed = new WeakMap<Coding, Grouper>();

export function grouperOf(coding: Coding): Grouper | undefined {
  const { grouper, group, system } = coding;
  if (!indexed.has(coding) && grouper) indexed.set(coding, indexFile(grouper, system !== "none"));
  if (!indexed.has(coding) && isBuiltIn(group)) indexed.set(coding, indexBuiltIn(group));
  return indexed.get(coding);
}
