/** A phrase of a list, and what came between it and the one before. */
export interface Phrase {
  text: string;
  /** `line` also stands for a semicolon, and for the start of the list. */
  after: "line" | "comma" | "and" | "or" | "except";
  /** In quotation marks, and so to be taken exactly. */
  isQuoted: boolean;
  /** The characters that came between, as typed. */
  joint: string;
}

const BULLET = /(?<=^|[\n;])\s*[-–—*>]+|[•·▪◦‣●○■□✓]|#(?!\d)/gu;
/** In a list that begins with a dash and has lost its line breaks, the other dashes are bullets too. */
const INNER_BULLET = /(?<=^\s*[-–*] [^\n]*) [-–*] /g;
/** "1.", "2)", "(3)" or "#4" before a word or a code, but not the 2 of "type 2. Asthma". */
const NUMBERING = /(?<=^|[\s;,])(?<!(?:type|stage|grade) )(?:\(?\d\d?[.):](?=\s|\p{L}|\d{3})|#\d\d?\b[.):]?)/giu;
const DATE = /(?<![\w.])(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)|\d\d?\/\d{4})(?![\w.])/g;
const SINCE = /\b(?:since|in|from|diagnosed(?: in)?) (?:19|20)\d\d\b/gi;
const LABEL =
  /(?<=^|[\n;])\s*(?:diagnos[ie]s|dx|pmhx?|problems?(?: list)?|past medical history|icd-?(?:9|10)(?:-cm)?(?=: ))\s*:/giu;
/** A column of row numbers, as a spreadsheet's rows begin when they are copied. */
const ROW_NUMBER = /(?<=^|[\n;]) *\d\d?(?=[ \t]+(?:[A-Z]\d\d|\d{3}|\p{L}))/giu;
/** A slash parts two codes or two names, but not "h/o" or "140/90". */
const JOINT =
  /("(?:[^"]|"")+"|[\n\r;；]|[,，、|\t]|(?<=\s|^)(?:and\/or|and|or|except|[&+])(?=\s)|(?<=\p{L}[\w.]+|\.\d+) ?\/ ?(?=\w\w))/iu;

function kindOf(joint: string): Phrase["after"] {
  if (/\bexcept\b/i.test(joint)) return "except";
  if (/\bor\b/i.test(joint)) return "or";
  if (/[\n\r;；]/.test(joint)) return "line";
  return /[,，、|\t]/.test(joint) ? "comma" : "and";
}

function withoutMarks(text: string): string {
  const unnumbered = [LABEL, INNER_BULLET, BULLET, NUMBERING].reduce(
    (rest, mark) => rest.replace(mark, "\n"),
    text.replace(DATE, " ").replace(SINCE, " "),
  );
  const numbers = unnumbered.match(ROW_NUMBER)?.map(Number) ?? [];
  const countsRows = numbers.length > 1 && numbers.every((number, row) => number === numbers[0] + row);
  return countsRows ? unnumbered.replace(ROW_NUMBER, "") : unnumbered;
}

/** The phrases of a typed or pasted list, without its bullets, numbering and dates. */
export function phrasesOf(list: string): Phrase[] {
  const parts = list
    .split(/("(?:[^"]|"")+")/)
    .map((part, place) => (place % 2 === 1 ? part : withoutMarks(part)))
    .join("")
    .split(JOINT);
  const phrases: Phrase[] = [];
  let joint = "\n";
  for (const [place, part] of parts.entries()) {
    const isQuoted = place % 2 === 1 && part.startsWith('"');
    if (!isQuoted && (place % 2 === 1 || !/[\p{L}\p{N}]/u.test(part))) joint += part;
    else {
      const text = isQuoted ? part.slice(1, -1).replaceAll('""', '"') : part.trim();
      phrases.push({ text, after: kindOf(joint), isQuoted, joint: joint + (/^\s/.test(part) ? " " : "") });
      joint = /\s$/.test(part) ? " " : "";
    }
  }
  return phrases;
}

/** Text that `phrasesOf` reads as this one code, whatever it holds. */
export function asTyped(code: string): string {
  return /^(?:icd\d+:)?[\p{L}\d][\p{L}\d.]+$/u.test(code) ? code : `"${code.replaceAll('"', '""')}"`;
}
