import type { CodeIndex } from "./code-index.ts";
import type { NameIndex } from "./name-index.ts";
import type { Match } from "./searchable.ts";

/** How far below the best a disease's score may be, for a filter to mean it too. */
const NEARLY_BEST = 0.2;
/** Of a range's or a heading's diseases, those against whose names a title beside it is checked. */
const CHECKED = 3;

export interface Indexes {
  codes: CodeIndex;
  /** Built when it is first needed, which a list of codes never does. */
  names(): NameIndex;
}

/** What a code or a name stands for in a model. */
export interface Meaning {
  /** The code or range, be it in the model or not. Absent for a name. */
  code?: string;
  /** What it may mean, best first. */
  matches: Match[];
  /** Those of them that a filter takes it for. */
  meant: number[];
}

export const isNamed = ({ matches }: Meaning): boolean => matches[0]?.certainty === "named";

const allOf = (matches: Match[]): Meaning => ({ matches, meant: matches.map(({ disease }) => disease) });

export function meaningOfCode(code: string, { codes }: Indexes): Meaning {
  return { code, ...allOf(codes.find(code)) };
}

/** Words, or the start of a code. */
export function meaningOfName(text: string, { codes, names }: Indexes): Meaning {
  const started = /\s/.test(text) ? [] : codes.find(text);
  if (started.length > 0) return allOf(started);
  const matches = names().find(text);
  const sure = matches.filter(({ certainty }) => certainty !== "possible");
  const meant = sure.filter(({ isInTitle, score }) => isInTitle || score >= sure[0].score - NEARLY_BEST);
  return { ...allOf(meant), matches };
}

/** The share of the words that the coded disease's names have: 0 for a code that is not in the model. */
export function agreement(words: string, coded: Meaning, { names }: Indexes): number {
  return Math.max(0, ...coded.meant.slice(0, CHECKED).map((disease) => names().shareKnown(words, disease)));
}
