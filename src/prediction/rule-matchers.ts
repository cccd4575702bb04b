import { SubsetIndex } from "../mining/subset-index.ts";
import { consequentStart, type RuleSet, ruleCount } from "../rules/rule-set.ts";
import { gather, gatherRuns } from "../support/typed-arrays.ts";

/** Gives the rules that match the visits, whose unknown codes are -1. */
export type RuleMatcher = (visits: readonly number[][]) => Int32Array;

/** Back-off begins with the main diseases of this many visits, as published. */
const BACK_OFF_VISITS = 6;

/** The rules whose antecedent holds some items. Remembered, since the costly ones are those of the common diseases. */
interface Match {
  rules: Int32Array;
  narrower: Map<number, Match>;
}

/** In units of a rule's four bytes. */
const MOST_REMEMBERED = 8_000_000;
const SIZE_OF_A_MATCH = 200;

/** Rules by key: key k's run from `starts[k]` up to `starts[k + 1]`. `keysOf` gives each of a rule's keys to `add`. */
function indexRules(
  rules: RuleSet,
  keyCount: number,
  keysOf: (rule: number, add: (key: number, rule: number) => void) => void,
): { starts: Int32Array; entries: Int32Array } {
  const starts = new Int32Array(keyCount + 1);
  const count = (key: number): void => void starts[key + 1]++;
  for (let rule = 0; rule < ruleCount(rules); rule++) keysOf(rule, count);
  for (let key = 0; key < keyCount; key++) starts[key + 1] += starts[key];
  const entries = new Int32Array(starts[keyCount]);
  const next = starts.slice();
  const place = (key: number, rule: number): void => {
    entries[next[key]++] = rule;
  };
  for (let rule = 0; rule < ruleCount(rules); rule++) keysOf(rule, place);
  return { starts, entries };
}

/** The published matching: the rules whose antecedent contains the latest main diseases, as many of them as any does. */
export function backOffMatcher(rules: RuleSet): RuleMatcher {
  const { starts, entries } = indexRules(rules, rules.codes.length, (rule, add) => {
    for (let i = rules.starts[rule]; i < consequentStart(rules, rule); i++) add(rules.items[i], rule);
  });
  const rulesWith = (item: number): Int32Array => entries.subarray(starts[item], starts[item + 1]);
  let root: Match = { rules: new Int32Array(0), narrower: new Map() };
  let rememberedSize = 0;

  function narrow(match: Match, item: number): Match {
    let narrower = match.narrower.get(item);
    if (!narrower) {
      narrower = {
        rules: match === root ? rulesWith(item) : intersection(match.rules, rulesWith(item)),
        narrower: new Map(),
      };
      match.narrower.set(item, narrower);
      rememberedSize += narrower.rules.length + SIZE_OF_A_MATCH;
    }
    return narrower;
  }

  // Going back from the latest visit until nothing matches ends where dropping the oldest until something does would.
  return (visits) => {
    if (rememberedSize > MOST_REMEMBERED) {
      root = { ...root, narrower: new Map() };
      rememberedSize = 0;
    }
    let match = root;
    for (const [main] of visits.slice(-BACK_OFF_VISITS).reverse()) {
      const narrower = main < 0 ? undefined : narrow(match, main);
      if (!narrower?.rules.length) break;
      match = narrower;
    }
    return match.rules;
  };
}

/** Of two ascending lists. Strides through the longer, so that a rare disease stays cheap beside a common one. */
function intersection(first: Int32Array, second: Int32Array): Int32Array {
  const [shorter, longer] = first.length < second.length ? [first, second] : [second, first];
  const both: number[] = [];
  for (let i = 0, at = 0; i < shorter.length; i++) {
    while (at + 16 < longer.length && longer[at + 16] <= shorter[i]) at += 16;
    while (at + 1 < longer.length && longer[at] < shorter[i]) at++;
    if (longer[at] === shorter[i]) both.push(shorter[i]);
  }
  return Int32Array.from(both);
}

/** Sorts rules from the best to the worst. */
type RuleOrder = (a: number, b: number) => number;

/** A history of more diseases than this holds the antecedents of too many rules to go through them all. */
const LONG_HISTORY = 24;

/** Gives, for each disease that a history lacks, the best rule to it whose antecedent the history holds. */
function bestRuleFinder(rules: RuleSet, order: RuleOrder): (history: readonly number[]) => Int32Array {
  const { starts, entries } = indexRules(rules, rules.codes.length, (rule, add) => {
    for (let i = consequentStart(rules, rule); i < rules.starts[rule + 1]; i++) add(rules.items[i], rule);
  });
  const rulesTo = rules.codes.map((_, item) => entries.subarray(starts[item], starts[item + 1]).sort(order));
  const has = new Uint8Array(rules.codes.length);
  const holds = (rule: number): boolean => {
    for (let i = rules.starts[rule]; i < consequentStart(rules, rule); i++) if (!has[rules.items[i]]) return false;
    return true;
  };
  return (history) => {
    has.fill(0);
    for (const item of history) has[item] = 1;
    return Int32Array.from(rulesTo.flatMap((candidates, item) => (has[item] ? [] : (candidates.find(holds) ?? []))));
  };
}

/** Plain association rules: those whose antecedent lies within the whole history, or at least the best of them. */
export function withinHistoryMatcher(rules: RuleSet, order: RuleOrder): RuleMatcher {
  let findBest: ReturnType<typeof bestRuleFinder> | undefined;
  const antecedents = new SubsetIndex(ruleCount(rules));
  const nodes = rules.counts.map((_, rule) =>
    antecedents.add(rules.items, rules.starts[rule], consequentStart(rules, rule)),
  );
  const { starts, entries } = indexRules(rules, antecedents.size, (rule, add) => add(nodes[rule], rule));
  return (visits) => {
    const distinct = new Set<number>();
    for (const items of visits) for (const item of items) if (item >= 0) distinct.add(item);
    const history = [...distinct].sort((a, b) => a - b);
    if (history.length > LONG_HISTORY) {
      findBest ??= bestRuleFinder(rules, order);
      return findBest(history);
    }
    const count = antecedents.findSubsets(history, 0, history.length);
    return gather(entries, gatherRuns(starts, antecedents.found.subarray(0, count)).positions);
  };
}
