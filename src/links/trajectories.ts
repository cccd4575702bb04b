import { checkpoint } from "../support/task.ts";
import { indexesWhere } from "../support/typed-arrays.ts";
import type { Search } from "./candidates.ts";
import type { Detail } from "./detail.ts";
import { checkListFits } from "./limits.ts";
import type { Link, Trajectory } from "./link.ts";
import { isCase, type RecordIndex, recordOf } from "./record-index.ts";

/** For each of `leaders` and each of `followers`, the patients who went from the one through `middle` to the other. */
function countPaths(index: RecordIndex, leaders: number[], middle: number, followers: number[]): Int32Array {
  const { items, recordStarts, itemCount } = index.steps;
  const slotsOf = (listed: number[]): Int32Array => {
    const slots = new Int32Array(itemCount).fill(-1);
    for (let slot = 0; slot < listed.length; slot++) slots[listed[slot]] = slot;
    return slots;
  };
  const [rowOf, columnOf] = [slotsOf(leaders), slotsOf(followers)];
  const counts = new Int32Array(leaders.length * followers.length);
  const rows = new Int32Array(leaders.length);
  for (const patient of index.holders.subarray(index.holderStarts[middle], index.holderStarts[middle + 1])) {
    const b = recordOf(index.steps, patient, middle);
    let rowCount = 0;
    for (let a = recordStarts[patient]; a < b; a++) {
      if (rowOf[items[a]] >= 0 && isCase(index, a, b)) rows[rowCount++] = rowOf[items[a]] * followers.length;
    }
    for (let c = b + 1; rowCount > 0 && c < recordStarts[patient + 1]; c++) {
      const column = columnOf[items[c]];
      if (column < 0 || !isCase(index, b, c)) continue;
      for (let row = 0; row < rowCount; row++) counts[rows[row] + column]++;
    }
  }
  return counts;
}

/** The chains of two of these links that at least `minCount` patients took, the one and then the other. */
async function findTrajectories(index: RecordIndex, links: readonly Link[], search: Search): Promise<Trajectory[]> {
  const { cohort, cohortItems } = index.episodes;
  const codes = Array.from(cohortItems, (item) => cohort.vocabulary.codes[item]);
  const items = new Map(codes.map((code, item) => [code, item]));
  const itemOf = (code: string): number => items.get(code) as number;
  const arriving = codes.map((): Link[] => []);
  const leaving = codes.map((): Link[] => []);
  for (const link of links) {
    const [from, to] = [itemOf(link.from), itemOf(link.to)];
    if (search.mayLead[cohortItems[from]]) arriving[to].push(link);
    if (search.mayFollow[cohortItems[to]]) leaving[from].push(link);
  }
  const trajectories: Trajectory[] = [];
  for (let middle = 0; middle < codes.length; middle++) {
    const [firsts, seconds] = [arriving[middle], leaving[middle]];
    if (firsts.length === 0 || seconds.length === 0) continue;
    await checkpoint(search, "Tracing trajectories", middle / codes.length);
    const leaders = firsts.map(({ from }) => itemOf(from));
    const followers = seconds.map(({ to }) => itemOf(to));
    const counts = countPaths(index, leaders, middle, followers);
    const taken = indexesWhere(counts.length, (at) => counts[at] >= search.minCount);
    checkListFits(trajectories.length + taken.length, "trajectories", search);
    for (const at of taken) {
      const [first, second] = [firsts[Math.floor(at / seconds.length)], seconds[at % seconds.length]];
      trajectories.push({
        codes: [first.from, first.to, second.to],
        count: counts[at],
        firstLinkCount: first.count,
        riskRatios: [first.riskRatio, second.riskRatio],
      });
    }
  }
  return trajectories;
}

/** Adds the chains of the established links to `found`. In one of several parts, a single patient may complete a count. */
export function trajectoryDetail(links: Link[], found: Trajectory[], parts: number, search: Search): Detail {
  const established = links.filter((link) => link.established);
  const byCodes = new Map<string, Trajectory>();
  return {
    async add(index) {
      for (const chain of await findTrajectories(index, established, parts > 1 ? { ...search, minCount: 1 } : search)) {
        byCodes.getOrInsert(JSON.stringify(chain.codes), { ...chain, count: 0 }).count += chain.count;
      }
    },
    finish() {
      for (const chain of byCodes.values()) if (chain.count >= search.minCount) found.push(chain);
    },
  };
}
