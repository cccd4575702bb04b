import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { utimesSync } from "node:fs";
import { loadModel } from "../../src/model/file.ts";
import type { Model } from "../../src/model/model.ts";
import { ruleCount } from "../../src/rules/rule-set.ts";
import { seededRandom } from "../../src/support/random.ts";
import { counted } from "../../src/support/wording.ts";
import { formatSeconds, printTable, publicFile, type Row, runCommand, scratch, sequela, wanted } from "../harness.ts";
import { hospitalFile, shapeFile } from "../inputs.ts";
import { applyLoad, type Load, requestBytes } from "../load.ts";

const TARGET_RATE = 3000;
const RELOADING = "Predictions, 1,000 a second, while the model is replaced";
const HOOK_PATH = "/cds-services/sequela-complications";
const PLAIN_PATHS = ["/healthz", "/v1/model", "/cds-services", "/openapi.json", "/"];
const ICD = { icd9: "http://hl7.org/fhir/sid/icd-9-cm", icd10: "http://hl7.org/fhir/sid/icd-10-cm" };

/** A thousand patients of one to `mostVisits` visits with one to six codes each, the common codes more often. */
function historiesFor({ predictor: { codes } }: Model, mostVisits: number): { visits: { codes: string[] }[] }[] {
  const random = seededRandom(1);
  const some = <T>(most: number, make: () => T): T[] => Array.from({ length: 1 + Math.floor(random() * most) }, make);
  return Array.from({ length: 1000 }, () => ({
    visits: some(mostVisits, () => ({ codes: some(6, () => codes[Math.floor(random() ** 3 * codes.length)]) })),
    age: 20 + Math.floor(random() * 70),
    sex: random() < 0.5 ? "female" : "male",
    top: 5,
  }));
}

function hookCall({ coding }: Model, codes: string[]): object {
  const system = coding.system === "icd9" ? ICD.icd9 : ICD.icd10;
  const entry = codes.map((code) => ({
    resource: { resourceType: "Condition", code: { coding: [{ system, code }] } },
  }));
  const prefetch = { patient: null, conditions: { resourceType: "Bundle", entry } };
  return { hook: "patient-view", hookInstance: "1", context: { patientId: "1" }, prefetch };
}

type Job = [name: string, requests: Buffer[], load: Load];

function jobsFor(model: Model): Job[] {
  const histories = historiesFor(model, 4);
  const predictions = (each: object[]): Buffer[] => each.map((body) => requestBytes("/v1/predictions", body));
  const hooks = histories.map(({ visits }) =>
    hookCall(
      model,
      visits.flatMap(({ codes }) => codes),
    ),
  );
  const gets = (path: string): Buffer[] => ["diab", "heart", "kidney", "copd"].map((q) => requestBytes(path + q));
  const feedback = [{ card: randomUUID(), outcome: "overridden", outcomeTimestamp: new Date().toISOString() }];
  const alone = { seconds: 0.5, connections: 1 };
  return [
    ["Predictions, from cold", predictions(histories), { seconds: 2 }],
    ["Predictions, 3,000 a second", predictions(histories), { rate: TARGET_RATE, seconds: 4 }],
    ["Predictions, flat out", predictions(histories), { seconds: 3 }],
    ["Predictions, 3,000 a second again", predictions(histories), { rate: TARGET_RATE, seconds: 4 }],
    ["Predictions, histories ten times as long", predictions(historiesFor(model, 40)), alone],
    ["Cards", hooks.map((body) => requestBytes(HOOK_PATH, body)), alone],
    ["Feedback", [requestBytes(`${HOOK_PATH}/feedback`, { feedback })], alone],
    ["Rule search", gets("/v1/rules?sort=lift&q="), alone],
    ["Rules by p", gets("/v1/rules?sort=p_value&order=asc&hide_redundant=true&q="), alone],
    ["Link search", gets("/v1/links?q="), alone],
    ["Disease search", gets("/v1/diseases?q="), alone],
    ...PLAIN_PATHS.map((path): Job => [`\`${path}\``, [requestBytes(path)], alone]),
    [RELOADING, predictions(histories), { rate: TARGET_RATE / 3, seconds: 6 }],
  ];
}

async function timeService(path: string, model: Model): Promise<Row[]> {
  const [program, ...args] = sequela("serve", path, "--port", 0);
  const started = performance.now();
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "ignore"], env: {} });
  // A refused request throws outside this function.
  process.once("exit", () => child.kill());
  try {
    const [line] = await once(child.stdout, "data", { signal: AbortSignal.timeout(30_000) });
    const port = Number(/:(\d+)/.exec(String(line))?.[1]);
    const rows: Row[] = [{ Job: "Start", Median: formatSeconds((performance.now() - started) / 1000) }];
    for (const [job, requests, load] of jobsFor(model)) {
      if (job === RELOADING) utimesSync(path, new Date(), new Date());
      const { perSecond, median, p99, slowest } = await applyLoad(port, requests, load);
      const kibibytes = Number(execFileSync("ps", ["-o", "rss=", "-p", String(child.pid)]));
      rows.push({
        Job: job,
        Median: formatSeconds(median),
        p99: formatSeconds(p99),
        Slowest: formatSeconds(slowest),
        "A second": Math.round(perSecond),
        "Memory after": `${Math.round((kibibytes * 1024) / 1e6)} MB`,
      });
    }
    return rows;
  } finally {
    child.kill();
  }
}

const MODELS: Record<string, { input: () => Promise<string> | string | undefined; options?: string[] }> = {
  tiny: { input: () => hospitalFile(5000) },
  usual: { input: () => hospitalFile(355_000) },
  "ten times larger": {
    input: () => shapeFile("many-codes", 3_550_000),
    options: ["--group", "code", "--max-rules", "1000000"],
  },
  NHDS: { input: () => publicFile("nhds-2010/nhds2010.csv.gz") },
};

export async function run(): Promise<void> {
  for (const [name, { input: inputOf, options = [] }] of Object.entries(MODELS)) {
    const input = wanted(name) && (await inputOf());
    if (!input) continue;
    const path = scratch("service.sequela");
    await runCommand(sequela("fit", input, ...options, "-o", path));
    const model = await loadModel(path);
    const size = `${counted(ruleCount(model.rules), "rule")}, ${counted(model.predictor.codes.length, "code")} predicted`;
    console.error(`${name}: ${size}`);
    printTable(`The service on loopback: ${name}`, await timeService(path, model));
  }
}
