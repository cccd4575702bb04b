import { expect, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { Session } from "../../src/duckdb/session.ts";
import { mine } from "../../src/index.ts";
import { basketsOf, countItems } from "../../src/mining/baskets.ts";
import { isHopeless } from "../../src/mining/search/hopeless.ts";
import { planSearch } from "../../src/mining/search/plan.ts";
import { ZERO } from "../../src/mining/thresholds.ts";
import { cohortOfBaskets } from "../support/cohorts.ts";
import { scratchFolder } from "../support/files.ts";

const scratch = scratchFolder();
const items = (count, from = 0) => Array.from({ length: count }, (_, item) => `item ${from + item}`);

function isRefusedAtOnce(lists, minCount, maxLength = 100) {
  const cohort = cohortOfBaskets(lists);
  const baskets = basketsOf(cohort);
  const request = { itemCounts: countItems(baskets, cohort.vocabulary.codes.length), maxLength, maxConsequent: 1 };
  return isHopeless(baskets, planSearch(request, { minCount, minWeightedCount: ZERO, minConfidence: ZERO }, 2 ** 20));
}

test("one long itemset that is frequent shows before any search that there are too many", () => {
  const others = [items(30, 100), items(30, 115), items(30, 130), items(30, 100).concat(items(15, 145))];
  expect(isRefusedAtOnce([...others, items(48), items(48), items(48)], 3)).toBe(true);
  expect(isRefusedAtOnce([items(21), items(21)], 2)).toBe(true);
  expect(isRefusedAtOnce([items(5000)], 1, 2)).toBe(true);
});

test("long baskets alone are no reason to refuse", () => {
  expect(isRefusedAtOnce([items(20), items(20)], 2)).toBe(false);
  expect(isRefusedAtOnce([items(48), items(48)], 2, 3)).toBe(false);
  expect(isRefusedAtOnce([items(30), items(30, 15), items(15).concat(items(15, 30))], 2)).toBe(false);
});

test("the refusal names a threshold that fits", async () => {
  const refused = mine(cohortOfBaskets(Array(4).fill(items(48))), { minCount: 3 });
  await expect(refused).rejects.toThrow("(minCount: 5 yields 0 rules)");
});

test("a small workbook that stands for hundreds of megabytes of text is refused unread", async () => {
  const note = "x".repeat(32_000);
  const rows = Array.from({ length: 8000 }, (_, patient) => [patient, "I10", note]);
  await writeWorkbook([["patient_id", "code", "note"], ...rows]).toFile(scratch.path("notes.xlsx"));
  await expect(mine(scratch.path("notes.xlsx"))).rejects.toThrow("repeats long texts");
});

test.skipIf(process.platform !== "linux")("a full disk is named as the cause, also where DuckDB meets it", async () => {
  await using session = new Session();
  await expect(session.run("COPY (FROM range(100000)) TO '/dev/full' (USE_TMP_FILE false)")).rejects.toThrow(
    "The disk that holds /dev is full",
  );
});
