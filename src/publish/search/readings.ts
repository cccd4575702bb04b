import { EVERYDAY_NAMES } from "./everyday-names.ts";
import { wordsOf } from "./words.ts";

const MOST_WORDS = 24;
const MOST_READINGS = 12;
const LONGEST_NAME = 3;
/** What each later wording of an everyday name loses, and what its own words lose beside them. */
const [LATER_WORDING, OWN_WORDS] = [0.96, 0.9];

export interface TypedWord {
  text: string;
  /** Part of an everyday name or its wording, and so not the start of a longer word: "mi" is no migraine. */
  isWhole: boolean;
}

/** One way of putting typed text in the words of titles. */
export interface Reading {
  words: TypedWord[];
  /** From 0 to 1. */
  likelihood: number;
}

const textsOf = (text: string): string[] => wordsOf(text).map((word) => word.text);

let wordings: Map<string, string[]> | undefined;

/** The readings of the everyday name that these words start with, or else of the first word; and the words used. */
function readStart(words: string[]): [choices: Reading[], length: number] {
  wordings ??= new Map(EVERYDAY_NAMES.map(([name, each]) => [textsOf(name).join(" "), each]));
  const whole = (texts: string[]): TypedWord[] => texts.map((text) => ({ text, isWhole: true }));
  for (let length = Math.min(LONGEST_NAME, words.length); length > 0; length--) {
    const own = words.slice(0, length);
    const choices = wordings
      .get(own.join(" "))
      ?.map((wording, rank) => ({ words: whole(textsOf(wording)), likelihood: LATER_WORDING ** rank }));
    if (choices) return [[...choices, { words: whole(own), likelihood: OWN_WORDS }], length];
  }
  return [[{ words: [{ text: words[0], isWhole: false }], likelihood: 1 }], 1];
}

/** The text as typed, and with each abbreviation or lay name in it put in other words. */
export function readingsOf(text: string): Reading[] {
  let readings: Reading[] = [{ words: [], likelihood: 1 }];
  for (let rest = textsOf(text).slice(0, MOST_WORDS); rest.length > 0;) {
    const [choices, length] = readStart(rest);
    readings = readings
      .flatMap((start) =>
        choices.map((end) => ({
          words: [...start.words, ...end.words],
          likelihood: start.likelihood * end.likelihood,
        })),
      )
      .slice(0, MOST_READINGS);
    rest = rest.slice(length);
  }
  return readings.filter(({ words }) => words.length > 0);
}
