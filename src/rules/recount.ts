import { BasketReader, type Baskets, sortRun } from "../mining/baskets.ts";
import { SubsetIndex } from "../mining/subset-index.ts";
import { checkpoint, type Task } from "../support/task.ts";
import { gather } from "../support/typed-arrays.ts";
import { consequentStart, type RuleCounts, type RuleSet, ruleCount } from "./rule-set.ts";

const BASKETS_BETWEEN_CHECKPOINTS = 4096;

/** Counts given rules in other baskets, such as those of one stratum, however rare they are there. */
export class RuleCounter {
  private readonly index = new SubsetIndex();
  /** By rule: the nodes of its items, its antecedent and its consequent. */
  private readonly wholes: Int32Array;
  private readonly antecedents: Int32Array;
  private readonly consequents: Int32Array;
  /** By item: itself, or -1 if no rule holds it. */
  private readonly usedItems: Int32Array;

  constructor(rules: RuleSet) {
    const { starts, items } = rules;
    this.wholes = new Int32Array(ruleCount(rules));
    this.antecedents = new Int32Array(ruleCount(rules));
    this.consequents = new Int32Array(ruleCount(rules));
    this.usedItems = new Int32Array(rules.codes.length).fill(-1);
    for (const item of items) this.usedItems[item] = item;
    const merged = items.slice();
    for (let rule = 0; rule < this.wholes.length; rule++) {
      sortRun(merged, starts[rule], starts[rule + 1]);
      this.wholes[rule] = this.index.add(merged, starts[rule], starts[rule + 1]);
      this.antecedents[rule] = this.index.add(items, starts[rule], consequentStart(rules, rule));
      this.consequents[rule] = this.index.add(items, consequentStart(rules, rule), starts[rule + 1]);
    }
  }

  /** The counts among the `chosen` baskets, or among all. */
  async count(baskets: Baskets, task: Task, chosen?: Int32Array): Promise<RuleCounts> {
    const basketCount = chosen?.length ?? baskets.starts.length - 1;
    const reader = new BasketReader(baskets, this.usedItems);
    const byNode = new Int32Array(this.index.size);
    for (let i = 0; i < basketCount; i++) {
      if (i % BASKETS_BETWEEN_CHECKPOINTS === 0) await checkpoint(task, "Counting by stratum");
      this.countBasket(reader.items, reader.read(chosen ? chosen[i] : i), byNode);
    }
    return {
      basketCount,
      counts: gather(byNode, this.wholes),
      antecedentCounts: gather(byNode, this.antecedents),
      consequentCounts: gather(byNode, this.consequents),
    };
  }

  /** By rule: the patients who have a basket that holds it. Patient p's baskets start at `patientStarts[p]`. */
  async countPatients(baskets: Baskets, patientStarts: Int32Array, task: Task): Promise<Int32Array> {
    const reader = new BasketReader(baskets, this.usedItems);
    const byNode = new Int32Array(this.index.size);
    const lastPatient = new Int32Array(this.index.size).fill(-1);
    for (let patient = 0; patient + 1 < patientStarts.length; patient++) {
      if (patient % BASKETS_BETWEEN_CHECKPOINTS === 0) await checkpoint(task, "Counting patients");
      for (let basket = patientStarts[patient]; basket < patientStarts[patient + 1]; basket++) {
        const subsets = this.index.findSubsets(reader.items, 0, reader.read(basket));
        const { found } = this.index;
        for (let i = 0; i < subsets; i++) {
          if (lastPatient[found[i]] !== patient) byNode[found[i]]++;
          lastPatient[found[i]] = patient;
        }
      }
    }
    return gather(byNode, this.wholes);
  }

  private countBasket(items: Int32Array, length: number, byNode: Int32Array): void {
    const subsets = this.index.findSubsets(items, 0, length);
    const { found } = this.index;
    for (let i = 0; i < subsets; i++) byNode[found[i]]++;
  }
}
