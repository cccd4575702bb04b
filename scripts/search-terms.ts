// Makes data/search from the official lists in the folder terminology of SEQUELA_DATA.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, brotliDecompressSync, gunzipSync } from "node:zlib";
import { categoryOf, ICD_VERSIONS, listKey } from "../src/codes/icd.ts";
import type { IcdVersion } from "../src/codes/vocabulary.ts";
import { BORROWED } from "../src/publish/search/searchable.ts";
import { isDenied, namesAnIll, stemOf, wordsOf } from "../src/publish/search/words.ts";
import { icd9InclusionTerms, icd10InclusionTerms, type Term } from "./search-terms/tabular-lists.ts";

/** Nobody types a longer name whole, and what is longer is often a sentence. */
const MOST_WORDS = { own: 9, borrowed: 5 };
/** A term goes to the other version where this share of the codes beneath it map to one category. */
const AGREEING_SHARE = 0.6;
/** Beneath five characters, ICD-10's injuries and their causes differ by side and by encounter. */
const TOO_FINE = /^[STV-Y].{5}|^[V-Y].{4}/;
const NO_NAME = /\d{3}|[A-Z]\d\d\.|\[\d|classifiable|\b(?:conditions?|listed) (?:in|under)\b|:/i;

const data = process.env.SEQUELA_DATA;
if (!data) {
  console.error("Set SEQUELA_DATA to the folder that holds terminology.");
  process.exit(1);
}
const official = (path: string): string => gunzipSync(readFileSync(join(data, "terminology", path))).toString();
const cellsOf = (text: string, separator: string | RegExp): string[][] =>
  text
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(separator));

/** Under a cancer's code, an inclusion term is often a bare site, such as "Sigmoid". */
function withCancer([code, text]: Term): Term {
  const isSite = /^(?:1[4-9]|C[0-7]\d)/.test(code) && !/malignan|cancer|oma\b|tumor|neoplasm|disease/i.test(text);
  return [code, isSite ? `Malignant neoplasm of ${text[0].toLowerCase()}${text.slice(1)}` : text];
}

const TERMS: Record<IcdVersion, Term[]> = {
  9: [
    ...(cellsOf(brotliDecompressSync(readFileSync("data/titles/icd9-codes.tsv.br")).toString(), "\t") as Term[]),
    ...icd9InclusionTerms(official("conventions/icd9cm-tabular-fy2012.txt.gz")).map(withCancer),
  ],
  10: [
    ...cellsOf(official("icd10cm-2026.tsv.gz"), "\t")
      .slice(1)
      .map(([, code, , title]): Term => [code, title]),
    ...icd10InclusionTerms(official("conventions/icd10cm_tabular_2021.xml.gz")).map(withCancer),
  ].filter(([code]) => !TOO_FINE.test(code)),
};

/** For each code and each heading above it: the codes of the other version that those beneath it map to. */
function mappedCodes(from: IcdVersion): Map<string, string[]> {
  const mapped = new Map<string, string[]>();
  for (const [source, target, flags] of cellsOf(official(`gem/2018_I${from}gem.txt.gz`), /\s+/)) {
    // Of a combination only the first part is the disease itself; nor is a later visit for an injury.
    if (flags[1] === "1" || flags[4] > "1" || /^[STV-Y].{5}[^A]$/.test(source)) continue;
    for (let length = 3; length <= source.length; length++)
      mapped.getOrInsert(source.slice(0, length), []).push(target);
  }
  return mapped;
}

function sharedStart(codes: string[]): string {
  let [start] = codes;
  while (!codes.every((code) => code.startsWith(start))) start = start.slice(0, -1);
  return start;
}

/** The other version's terms, each under the narrowest code of this one that holds most of what it maps to. */
function borrowedTerms(version: IcdVersion): Term[] {
  const other = version === 9 ? 10 : 9;
  const mapped = mappedCodes(other);
  return TERMS[other].flatMap(([code, text]): Term[] => {
    const targets = mapped.get(code) ?? [];
    const groups = Map.groupBy(targets, (target) => categoryOf({ version, code: target }).code).values();
    const most = groups.find(({ length }) => length >= AGREEING_SHARE * targets.length);
    return most ? [[sharedStart(most), BORROWED + text]] : [];
  });
}

function tableOf(version: IcdVersion): string {
  const seen = new Set<string>();
  /** Drops a term that says what another in its category has said, and a borrowed one that this version has anywhere. */
  function isWorthKeeping([code, text]: Term): boolean {
    const isBorrowed = text.startsWith(BORROWED);
    const words = wordsOf(text).filter((word) => !isDenied(word.text));
    const stems = [...new Set(words.map((word) => stemOf(word.text)))].sort();
    const [meaning, most] = [stems.join(" "), isBorrowed ? MOST_WORDS.borrowed : MOST_WORDS.own];
    const placed = `${categoryOf({ version, code }).code}: ${meaning}`;
    if (!namesAnIll(words) || stems.length > most || NO_NAME.test(text)) return false;
    if (seen.has(placed) || (isBorrowed && seen.has(meaning))) return false;
    seen.add(placed);
    if (!isBorrowed) seen.add(meaning);
    return true;
  }
  const broadFirst = (terms: Term[]): Term[] =>
    terms.toSorted(([a, aText], [b, bText]) => a.length - b.length || aText.length - bText.length);
  const kept = [...broadFirst(TERMS[version]), ...broadFirst(borrowedTerms(version))].filter(isWorthKeeping);
  console.log(`ICD-${version}: ${kept.length} terms`);
  const keyOf = (code: string): string => listKey({ version, code });
  return [...Map.groupBy(kept, ([code]) => code)]
    .sort(([a], [b]) => (keyOf(a) < keyOf(b) ? -1 : 1))
    .map(([code, terms]) => [code, ...terms.map(([, text]) => text.replace(/\s+/g, " ").trim())].join("\t"))
    .join("\n");
}

for (const version of ICD_VERSIONS) {
  writeFileSync(`data/search/icd${version}-terms.tsv.br`, brotliCompressSync(tableOf(version)));
}
