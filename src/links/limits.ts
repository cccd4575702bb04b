import { getHeapStatistics } from "node:v8";
import { type Cohort, visitCount } from "../cohort/cohort.ts";
import { SequelaError } from "../support/errors.ts";
import { checkFits } from "../support/memory.ts";
import type { NameOption } from "../support/option-names.ts";
import { withCommas } from "../support/wording.ts";
import type { LinkOptions } from "./options.ts";
import { partCount } from "./parts.ts";

const BYTES_A_FIRST_RECORD = 36;
/** Its episode, and about three steps. */
const BYTES_A_VISIT = 110;
/** A pair's pooled sums, and its p and q. */
const BYTES_A_PAIR = 88;
/** The object, and its row in a table. */
const BYTES_A_ROW = 700;
/** Fewer pairs or rows than this always fit. */
const FEW = 50_000;

const fewerPairs = (option: NameOption): string =>
  `test fewer pairs with a higher ${option("minCount")}, ${option("from")}, ${option("to")} or ${option({ group: "category" })}`;

export function checkFollowUpFits(cohort: Cohort, firstRecords: number, { memoryLimit }: LinkOptions): void {
  const bytes = (firstRecords * BYTES_A_FIRST_RECORD + visitCount(cohort) * BYTES_A_VISIT) / partCount(cohort);
  checkFits("Finding links", bytes, "give it fewer patients", memoryLimit);
}

/** Called as the pairs are counted, so that the refusal comes before most of the work. */
export function checkPairsFit(count: number, { memoryLimit }: LinkOptions): void {
  if (count > FEW) checkFits(`Testing over ${withCommas(count)} pairs`, count * BYTES_A_PAIR, fewerPairs, memoryLimit);
}

/** What is listed becomes objects, which must fit Node's heap as well as the memory. */
export function checkListFits(count: number, what: string, { all, memoryLimit }: LinkOptions): void {
  if (count <= FEW) return;
  const [step, bytes] = [`Listing over ${withCommas(count)} ${what}`, count * BYTES_A_ROW];
  const cure = (option: NameOption): string => `${all ? `leave out ${option("all")}, or ` : ""}${fewerPairs(option)}`;
  checkFits(step, bytes, cure, memoryLimit);
  if (bytes > getHeapStatistics().heap_size_limit) {
    throw new SequelaError(
      (option) => `${step} needs more than Node's heap holds. Raise its max-old-space-size, or ${cure(option)}.`,
    );
  }
}
