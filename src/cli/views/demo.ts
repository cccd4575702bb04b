import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Demo } from "../../api/demo.ts";
import { hitRateTable } from "../../evaluation/text.ts";
import type { Model } from "../../model/model.ts";
import { renderTable } from "../../output/text.ts";
import { counted, withCommas } from "../../support/wording.ts";
import { linksText } from "./links.ts";
import { predictionText } from "./predictions.ts";
import { rulesTable } from "./rules.ts";

function introduction({ provenance }: Model): string {
  const { patients, visits, rows } = provenance.cohort;
  return (
    `This hospital is synthetic: ${counted(patients, "invented patient")}, ${counted(visits, "visit")} and ` +
    `${withCommas(rows)} diagnoses.\nIts complications were planted, so nothing below is a medical finding.`
  );
}

function weightsText({ diseases }: Model): string {
  const from = (source: string): number => diseases.filter(({ weightSource }) => weightSource === source).length;
  return (
    `Each disease is weighted by how often it is a complication: ${from("knowledge")} from the knowledge base, ` +
    `${from("network")} by the network.`
  );
}

/** The tour: each step with the command that does it on any file. */
export async function demoText({ files, model, rules, links, patient, prediction }: Demo): Promise<string> {
  const codes = patient.visits.map((visit) => visit.codes.join(" ")).join(" / ");
  const view = { method: "combined", explain: false, question: model.predictor.question } as const;
  const steps = [
    [
      `Diseases that go together: the most striking of ${counted(rules.total, "rule")}`,
      `mine ${files.records} --diseases-only`,
      `${await rulesTable(rules, {})}\n\n${weightsText(model)}`,
    ],
    ["Diseases that follow others", `links ${files.records} --diseases-only`, await linksText(links)],
    [
      `What a woman of ${patient.age} with diabetes and hypertension is at most added risk of`,
      `predict ${files.model} ${codes} --age ${patient.age} --sex ${patient.sex} --rank-by excess --diseases-only`,
      await predictionText(prediction, view),
    ],
    model.evaluation && [
      "How often each method lists a true new disease of a held-out patient, in %",
      `evaluate ${files.records}`,
      await renderTable(hitRateTable(model.evaluation)),
    ],
  ].filter((step) => step !== undefined);
  return [
    introduction(model),
    ...steps.map(([title, command, result], i) => `${i + 1}. ${title}\n   $ sequela ${command}\n\n${result}`),
    `Explore all of it in the report, which opens offline:\n${pathToFileURL(resolve(files.report))}`,
  ].join("\n\n\n");
}
