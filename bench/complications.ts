// Measures whether the concurrent weights or the knowledge base improve the list of complications. See docs/prediction.md.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { rangeEnds, termsOf } from "../src/codes/ranges.ts";
import { createResolver } from "../src/codes/resolver.ts";
import type { Cohort } from "../src/cohort/cohort.ts";
import { selectVisits } from "../src/cohort/select.ts";
import { fit, loadCohort, type Prediction } from "../src/index.ts";
import { createPredictor } from "../src/prediction/predictor.ts";
import { testCases } from "../src/prediction/recorded-histories.ts";
import { packageFile } from "../src/support/package-files.ts";

const DATA_SETS = ["nhds-2010/nhds2010.csv.gz", "diabetes-130/diabetic_data.csv.gz", "meps-icd9/rounds.csv.gz"];
const MOST_CASES = 8000;
const LIST_LENGTH = 5;
const KNOWN_FACTOR = 2;

/** The pairs of items that the shipped knowledge base lists, as "A B". */
function knownPairs(vocabulary: Cohort["vocabulary"]): Set<string> {
  const resolve = createResolver(vocabulary);
  const rows: string[][] = parse(readFileSync(packageFile("data/complications.csv")), { from: 2 });
  const itemsByName = new Map(
    rows.map(([name, icd10, icd9]) => {
      const codes = termsOf(vocabulary.coding.system === "icd9" ? icd9 : icd10).flatMap((each) => each.split(" "));
      return [name, codes.flatMap((code) => resolve(rangeEnds(code)[0])).map((item) => vocabulary.codes[item])];
    }),
  );
  const itemsOf = (name: string): string[] => itemsByName.get(name.trim()) ?? [];
  return new Set(
    rows.flatMap(([name, , , listed]) =>
      itemsOf(name).flatMap((a) =>
        listed
          .split(";")
          .flatMap(itemsOf)
          .map((b) => `${a} ${b}`),
      ),
    ),
  );
}

for (const name of DATA_SETS) {
  const cohort = await loadCohort(join(process.env.SEQUELA_DATA ?? "", name));
  const [train, test] = [false, true].map((isTest) =>
    selectVisits(cohort, (_, patient) => (patient % 5 === 0) === isTest),
  );
  const model = await fit(train);
  const { predict } = createPredictor(model);
  const weights = new Map(model.diseases.map(({ code, weight }) => [code, weight]));
  const known = knownPairs(cohort.vocabulary);
  const rankings: Record<string, (prediction: Prediction, had: string[]) => number> = {
    probability: ({ probability }) => probability,
    weighted: ({ probability, code }) => probability * (weights.get(code) ?? 0),
    known: ({ probability, code }, had) =>
      probability * (had.some((each) => known.has(`${each} ${code}`)) ? KNOWN_FACTOR : 1),
  };
  const hits = Object.fromEntries(Object.keys(rankings).map((ranking) => [ranking, 0]));
  let cases = 0;
  for (const { history, outcome } of testCases(test, model.predictor.question)) {
    if (outcome.length === 0) continue;
    const { predictions } = predict(history, { complications: true, top: Number.POSITIVE_INFINITY, explain: false });
    if (!predictions.some(({ code }) => outcome.includes(code))) continue;
    const had = history.visits.flatMap(({ codes }) => codes);
    for (const [ranking, scoreOf] of Object.entries(rankings)) {
      const ranked = predictions
        .map((each) => ({ code: each.code, score: scoreOf(each, had) }))
        .sort((a, b) => b.score - a.score);
      hits[ranking] += Number(ranked.slice(0, LIST_LENGTH).some(({ code }) => outcome.includes(code)));
    }
    if (++cases === MOST_CASES) break;
  }
  console.log(
    name,
    cases,
    Object.entries(hits)
      .map(([ranking, count]) => `${ranking} ${((100 * count) / cases).toFixed(1)}%`)
      .join(", "),
  );
}
