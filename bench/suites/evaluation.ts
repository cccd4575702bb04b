import { itemsOf } from "../../src/codes/grouping.ts";
import { compareCodes, parseIcd } from "../../src/codes/icd.ts";
import { namesOf } from "../../src/codes/titles.ts";
import type { Coding } from "../../src/codes/vocabulary.ts";
import {
  formatSeconds,
  formatTiming,
  printTable,
  publicFile,
  type Row,
  sequela,
  timeCall,
  timeCommand,
  wanted,
} from "../harness.ts";
import { hospitalFile } from "../inputs.ts";

const DISTINCT_CODES = 50_000;

/** All that a reader and a report do with each distinct code. */
function nameCodes(): string[] {
  const coding: Coding = { system: "icd10", group: "code" };
  const codes = Array.from({ length: DISTINCT_CODES }, (_, i) => {
    const raw = `${String.fromCharCode(65 + (i % 26))}${String(Math.floor(i / 26) * 5).padStart(4, "0")}`;
    return itemsOf(parseIcd(raw, 10) ?? raw, coding)[0];
  });
  return namesOf({ coding, codes: codes.sort(compareCodes(coding)) });
}

export async function run(): Promise<void> {
  const rows: Row[] = [];
  if (wanted("codes")) {
    const { seconds } = await timeCall(nameCodes, 1);
    rows.push({ Job: "Spell, sort and name 50,000 distinct codes, first call", Time: formatSeconds(seconds) });
  }
  const inputs = {
    "Synthetic, 25,000 rows": () => hospitalFile(25_000),
    "Synthetic, 254,000 rows": () => hospitalFile(254_000),
    "Synthetic, 2.5M rows": () => hospitalFile(2_500_000),
    NHDS: () => publicFile("nhds-2010/nhds2010.csv.gz"),
    MEPS: () => publicFile("meps-icd9/rounds.csv.gz"),
  };
  for (const [name, input] of Object.entries(inputs)) {
    const path = wanted(name) ? await input() : undefined;
    if (path)
      rows.push({ Job: `evaluate: ${name}`, Time: formatTiming(await timeCommand(sequela("evaluate", path), 1)) });
  }
  printTable("Codes and evaluation", rows);
}
