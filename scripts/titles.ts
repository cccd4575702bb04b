// Makes data/titles from CMS's lists of billable codes, the official titles of categories, and the titles written in scripts/titles.

import { readFileSync, writeFileSync } from "node:fs";
import { brotliCompressSync, constants } from "node:zlib";
import { categoryOf, ICD_VERSIONS, isCategory } from "../src/codes/icd.ts";
import type { IcdVersion } from "../src/codes/vocabulary.ts";
import { officialCategoryTitles } from "./codes/sources.ts";
import { billableTitles, type Titles } from "./titles/cms-lists.ts";
import { addsTo, sharedTitle, titleFromResidual } from "./titles/derive.ts";

function writtenTitles(version: IcdVersion): Titles {
  const [, ...lines] = readFileSync(`scripts/titles/icd${version}-written.tsv`, "utf8").trimEnd().split("\n");
  return new Map(lines.map((line) => line.split("\t") as [string, string]));
}

/** The titles of the billable codes beneath each category and subcategory. A parent comes before its children. */
function titlesBeneath(billable: Titles, version: IcdVersion): Map<string, string[]> {
  const beneath = new Map<string, string[]>();
  for (const code of [...billable.keys()].sort()) {
    for (let length = categoryOf({ version, code }).code.length; length < code.length; length++) {
      const parent = code.slice(0, length);
      if (!beneath.has(parent)) beneath.set(parent, []);
      beneath.get(parent)?.push(billable.get(code) ?? "");
    }
  }
  return beneath;
}

function allTitles(version: IcdVersion): Titles {
  const billable = billableTitles(version);
  const titles = new Map([...officialCategoryTitles(version), ...billable, ...writtenTitles(version)]);
  for (const [code, children] of titlesBeneath(billable, version)) {
    if (titles.has(code)) continue;
    const shared = sharedTitle(children);
    const residual = (ending: string): string | undefined => titleFromResidual(billable.get(code + ending) ?? "");
    if (isCategory({ version, code })) {
      const title = residual("9") ?? residual("90") ?? shared;
      if (!title) throw new Error(`Write a title for ${code} in scripts/titles/icd${version}-written.tsv.`);
      titles.set(code, title);
    } else {
      const parent = titles.get(code.slice(0, -1)) ?? "";
      titles.set(code, [shared, residual("0")].find((title) => title && addsTo(title, parent)) ?? parent);
    }
  }
  return titles;
}

for (const version of ICD_VERSIONS) {
  const titles = allTitles(version);
  // An X only pads a code out to its seventh character, so no record ends in one.
  const codes = [...titles.keys()].filter((code) => !code.endsWith("X")).sort();
  const table = (categories: boolean): string =>
    codes
      .filter((code) => isCategory({ version, code }) === categories)
      .map((code) => `${code}\t${titles.get(code)}\n`)
      .join("");
  writeFileSync(`data/titles/icd${version}-categories.tsv`, table(true));
  const params = { [constants.BROTLI_PARAM_LGWIN]: 18, [constants.BROTLI_PARAM_QUALITY]: 10 };
  writeFileSync(`data/titles/icd${version}-codes.tsv.br`, brotliCompressSync(table(false), { params }));
  console.log(`ICD-${version}: ${codes.length} titles`);
}
