const NO_VALUE =
  /^(?:|\?+|-+|[–—./]|n\/?a|n\.a\.|<na>|nan|nat|nil|none|\(?null\)?|\\n|#(?:n\/a|value!|ref!|div\/0!|name\?|num!|null!)|无)$/i;
const PLAIN = /^(?!=")[!-~]*$/;

/** Without the spaces and control characters around it, and with spaces, apostrophes and accents in one spelling. */
export function tidyText(raw: string): string {
  if (PLAIN.test(raw)) return raw;
  return (
    raw
      .replace(/^[\s\p{Cc}\u200b]+|(?<![\s\p{Cc}\u200b])[\s\p{Cc}\u200b]+$/gu, "")
      // Exports write ="007" so that a spreadsheet keeps the zeros.
      .replace(/^="([^"]*)"$/, "$1")
      .replace(/\p{Zs}/gu, " ")
      .replaceAll("’", "'")
      .normalize("NFC")
  );
}

/** An id as it is compared. Programs that hold whole numbers as floats write 7 as 7.0, in some files and not others. */
export function tidyId(raw: string): string {
  return tidyText(raw).replace(/^(\d+)\.0$/, "$1");
}

/** Whether a cell is one of the ways in which programs and people write "nothing". */
export function isMissing(raw: string): boolean {
  return NO_VALUE.test(tidyText(raw));
}

/** Lower case, without accents or full-width forms, for comparing with known words. */
export function folded(raw: string): string {
  if (PLAIN.test(raw)) return raw.toLowerCase();
  return tidyText(raw.normalize("NFKD").replace(/[\u0300-\u036f]/g, "")).toLowerCase();
}

/** Folded, and with nothing but letters and digits: `Patient ID` and `patient_id` are one word. */
export function wordOf(raw: string): string {
  return folded(raw).replace(/[^a-z\d\u00c0-\u1fff\u3040-\ud7ff]/g, "");
}

/** Looks a value up among lists of words, each written with spaces between them. */
export function wordReader<T>(meanings: [meaning: T, words: string][]): (raw: string) => T | undefined {
  const known = new Map(meanings.flatMap(([meaning, words]) => words.split(" ").map((word) => [word, meaning])));
  // Programs that hold whole numbers as floats write 1 as 1.0.
  return (raw) => known.get(wordOf(raw.replace(/^\s*(\d+)[.,]0+\s*$/, "$1")));
}

/** Whether a value says in words that it is not known. */
export function isUnknown(raw: string): boolean {
  const word = wordOf(raw);
  return (
    /^(?:|u|unk|unknown|missing|notstated|notknown|notrecorded|desconocid[oa]|不详|未知)$/.test(word) || isMissing(raw)
  );
}

const NUMBER = /^[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?$/;

/** A number with a decimal point or comma, or undefined. */
export function parseNumber(raw: string): number | undefined {
  const text = folded(raw);
  const value = NUMBER.test(text) ? Number(text.replace(",", ".")) : Number.NaN;
  return Number.isFinite(value) ? value : undefined;
}

/** NaN where the number is not known, and undefined where the text is no number. */
export function parseOptionalNumber(raw: string): number | undefined {
  return parseNumber(raw) ?? (isUnknown(raw) ? Number.NaN : undefined);
}

const SUMMARY = /^(?:(?:grand |sub-?)?totale?s?|sum|suma|合计|总计|小计)(?:$|[\s:：(])/i;
const NOTE = /^(?:(?:source|notes?|fuente|nota|来源|备注|注)\s*[:：]|(?:exported|generated|printed|end of)\s|page \d)/i;

/** Whether a cell opens a total or a note under a table, which could otherwise pass for an id or a code. */
export function isFooterText(raw: string): boolean {
  const text = tidyText(raw);
  // "Total hip replacement" is a diagnosis, and "Total rows: 12" is not.
  return NOTE.test(text) || (SUMMARY.test(text) && !/^\S+\s+(?!rows|records|count|general|patients)\p{L}/iu.test(text));
}

/** Whether an id only says that there is none. */
export function isNoId(raw: string): boolean {
  return (
    isMissing(raw) ||
    (raw.length > 1 && wordOf(raw) !== "" && (isUnknown(raw) || /^(?:anonymous|noid|undefined)$/.test(wordOf(raw))))
  );
}
