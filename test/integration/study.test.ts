import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { beforeAll, expect, test } from "vitest";
import { condaEnvironment } from "../../bench/conda.ts";
import { evaluate, study, writeSyntheticHospital } from "../../src/index.ts";
import { scratchFolder } from "../support/files.ts";
import { numbersFromR } from "../support/r.ts";

const scratch = scratchFolder();
const hospital = scratch.path("hospital.csv");
const closeTo = (values) => values.map((value) => expect.closeTo(value, 4));
beforeAll(() => writeSyntheticHospital(hospital, { patients: 10_000 }));

test.each(["N18", "readmission"])("a study of %s equals R's survival on the exported rows", async (outcome) => {
  const cohortOutput = scratch.path("rows.csv");
  const result = await study(hospital, { exposure: "E11", outcome, adjust: "I10,E66", lag: "30d", cohortOutput });
  const script = `
    ratio <- function(fit) cat(summary(fit)$conf.int[1, c(1, 3, 4)], "")
    ratio(coxph(Surv(days, event == 1) ~ exposed, d, cluster = patient_id))
    ratio(coxph(Surv(days, event == 1) ~ exposed + age + female + year + log_diagnoses + log_visits + had_I10 + had_E66, d, weights = weight, cluster = patient_id))
    for (side in 1:0) {
      fit <- survfit(Surv(days, factor(event, 0:2)) ~ 1, d[d$exposed == side, ], weights = weight)
      cat(summary(fit, times = c(365, 1826))$pstate[, 2], "")
    }`;
  const ours = [
    ...[result.crudeHazardRatio, result.hazardRatio].flatMap(Object.values),
    ...Object.values(result.cumulativeIncidence).flatMap((points) =>
      [365, 1826].map((day) => points.findLast(({ days }) => days <= day).risk),
    ),
  ];
  expect(ours).toEqual(closeTo(numbersFromR(script, parse(readFileSync(cohortOutput), { columns: true }))));
});

test("the measures of one disease equal scikit-learn's", async () => {
  const casesOutput = scratch.path("cases.json");
  const [outcome] = (await evaluate(hospital, { for: "N18", casesOutput })).outcomes;
  const script = `
import json, sys, numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, roc_auc_score
rows = json.load(open(sys.argv[1]))
y = np.array([row["happened"] for row in rows])
for column in ["probability", "baseline"]:
    p = np.array([row[column] for row in rows])
    slope = LogisticRegression(C=1e12, tol=1e-10, solver="newton-cholesky").fit(np.log(p / (1 - p))[:, None], y).coef_[0, 0]
    print(roc_auc_score(y, p), brier_score_loss(y, p), slope, np.mean((p >= 0.02) * (y - (1 - y) * 0.02 / 0.98)))`;
  const printed = execFileSync(join(condaEnvironment("sklearn"), "bin/python"), ["-c", script, casesOutput], {
    encoding: "utf8",
  });
  const ours = [outcome, outcome.ageAndSex].flatMap(({ auroc, brier, calibrationSlope, netBenefit }) => [
    auroc,
    brier,
    calibrationSlope,
    netBenefit.find(({ threshold }) => threshold === 0.02).value,
  ]);
  expect(ours).toEqual(
    printed
      .trim()
      .split(/\s+/)
      .map((value) => expect.closeTo(Number(value), 4)),
  );
});
