import { BROADER, PHRASES, SYNONYMS } from "./synonyms.ts";

/** Scripts that put no spaces between words, so that a word can start anywhere. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;
const SHORTEST_INNER_PART = 3;
const SHORTEST_MISSPELLING = 5;
const MOST_WORDS = 12;

/** Tests a name, spelled by `searchable`, for one typed word. */
export type WordTest = (word: string) => (name: string) => boolean;

/** Lower case, without accents, punctuation or British spellings, and with a space before and after every word. */
export function searchable(text: string): string {
  const plain = text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f'’]/g, "")
    .replace(/[ao]e(?=\p{L})/gu, "e")
    .replace(/(?<=\p{L}{3})our/gu, "or");
  return ` ${plain} `.replace(/[^\p{L}\p{M}\p{N}]+/gu, " ");
}

export function typedWords(text: string): string[] {
  const spelled = PHRASES.reduce((all, [phrase, term]) => all.replace(` ${phrase} `, ` ${term} `), searchable(text));
  return spelled.split(" ").filter(Boolean).slice(0, MOST_WORDS);
}

export const startsWord: WordTest = (word) => {
  const start = UNSPACED.test(word) ? word : ` ${word}`;
  return (name) => name.includes(start);
};

function meansByTable(table: ReadonlyMap<string, string>, otherwise: WordTest): WordTest {
  return (word) => {
    const meanings = table.get(word)?.split("|");
    if (!meanings) return otherwise(word);
    const choices = meanings.map((meaning) => meaning.split(" ").map(startsWord));
    const whole = ` ${word} `;
    return (name) => name.includes(whole) || choices.some((tests) => tests.every((test) => test(name)));
  };
}

/** "mi" means an infarction here, rather than the start of "migraine". */
export const meansWord = meansByTable(SYNONYMS, startsWord);

export const holdsWord = meansByTable(BROADER, meansWord);

export const isWithinWord: WordTest = (word) =>
  word.length < SHORTEST_INNER_PART ? startsWord(word) : (name) => name.includes(word);

/** Allows one wrong, missing, extra or swapped letter after the first. */
export const isNearWord: WordTest = (word) => {
  if (word.length < SHORTEST_MISSPELLING) return meansWord(word);
  // A word holds only letters, marks and digits, so it needs no escaping.
  const letters = [...word];
  const spellings = letters.slice(1).flatMap((letter, i) => {
    const [before, next, after] = [
      letters.slice(0, i + 1).join(""),
      letters[i + 2] ?? "",
      letters.slice(i + 3).join(""),
    ];
    return [
      `${before}\\S?${next}${after}`,
      `${before}\\S${letter}${next}${after}`,
      `${before}${next}${letter}${after}`,
    ];
  });
  const near = new RegExp(` (?:${spellings.join("|")})`, "u");
  return (name) => near.test(name);
};
