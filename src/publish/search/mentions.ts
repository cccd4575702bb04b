import { agreement, type Indexes, isNamed, type Meaning, meaningOfCode, meaningOfName } from "./meanings.ts";
import type { Phrase } from "./typed-list.ts";
import { namesAnIll, wordsOf } from "./words.ts";

/** The most phrases that one title is taken to have, and the most words that are tried as several names. */
const [LONGEST_TITLE, MOST_UNPARTED] = [6, 10];
/** Words are a code's title if its names have this share of them. */
const AGREEING = 0.5;
const CONTINUES = /^(?:with|without|not|due|in|of|unspecified|other|type|stage|site|left|right|initial|subsequent)\b/i;
const YEAR = /^(?:19|20)\d\d$/;
const HAS_WORD = /\p{L}{2}/u;

/** One disease of a list, as it was typed. */
export interface Mention extends Meaning {
  text: string;
  after: Phrase["after"];
}

interface Run {
  text: string;
  isCode: boolean;
}

/** Runs of words, and the codes between them. */
function runsOf(text: string, indexes: Indexes): Run[] {
  const tokens = text.replace(/(?<=\d) (?:[-‐–—]|to) (?=[A-Z]?\d\d)/gi, "-").split(/\s+/);
  const bare = tokens.map((token) => token.replace(/^[([{]+|[)\]}:]+$/g, ""));
  const words = bare.filter((token) => HAS_WORD.test(token) && !indexes.codes.isCode(token)).join(" ");
  /** Beside words, a number is more often a year, a stage or a dose, unless it is the code of what they say. */
  const isCode = (token: string): boolean =>
    indexes.codes.isCode(token) &&
    (words === "" ||
      /^[A-Z]|^\d{3}\.|^\d{6}/i.test(token) ||
      (/^\d{3}/.test(token) && agreement(words, meaningOfCode(token, indexes), indexes) >= AGREEING));
  const runs: Run[] = [];
  for (const [place, token] of tokens.entries()) {
    const last = runs.at(-1);
    if (isCode(bare[place])) runs.push({ text: bare[place], isCode: true });
    else if (!/[\p{L}\p{N}]/u.test(token) || (words !== "" && YEAR.test(bare[place]))) continue;
    else if (last && !last.isCode) last.text += ` ${token}`;
    else runs.push({ text: token, isCode: false });
  }
  return runs;
}

/** Words such as "t2dm htn" or "diabetes with ckd" as several names, if every word is part of one. */
function severalNames(words: string[], indexes: Indexes): Mention[] | undefined {
  if (words.length === 0) return [];
  for (let length = words.length; length > 0; length--) {
    const text = words.slice(0, length).join(" ");
    const meaning = meaningOfName(text, indexes);
    if (isNamed(meaning)) {
      const rest = severalNames(words.slice(length), indexes);
      return rest && [{ text: text.replace(/ with$/i, ""), after: "and", ...meaning }, ...rest];
    }
  }
  return undefined;
}

function mentionsOfRun({ text, isCode }: Run, indexes: Indexes): Mention[] {
  const mention: Mention = { text, after: "and", ...(isCode ? meaningOfCode : meaningOfName)(text, indexes) };
  const words = text.split(" ");
  const mayBeSeveral = !isCode && mention.meant.length === 0 && words.length <= MOST_UNPARTED;
  return (mayBeSeveral && severalNames(words, indexes)) || [mention];
}

/** A code with its title. A model of ICD codes knows no SNOMED id, but it may know the name beside one. */
function titled(text: string, code: string, title: string, indexes: Indexes): Mention {
  const coded = meaningOfCode(code, indexes);
  const named = coded.meant.length === 0 && /^\d{6}/.test(code) ? meaningOfName(title, indexes) : coded;
  return { text, after: "and", ...(isNamed(named) ? named : coded) };
}

/** Each code of a phrase with the title beside it, and each other run of words by itself. */
function mentionsIn({ text, isQuoted }: Phrase, indexes: Indexes): Mention[] {
  if (isQuoted && indexes.codes.printed(text) >= 0) return [{ text, after: "and", ...meaningOfCode(text, indexes) }];
  const runs = runsOf(text, indexes);
  // The B12 of "B12 deficiency" is no code.
  const whole = runs.length > 1 && runs.some(({ isCode }) => !isCode) ? meaningOfName(text, indexes) : undefined;
  if (whole && isNamed(whole)) return [{ text, after: "and", ...whole }];

  const mentions: Mention[] = [];
  for (let place = 0; place < runs.length; place++) {
    const pair = runs.slice(place, place + 2);
    const [code, words] = [true, false].map((wanted) => pair.find(({ isCode }) => isCode === wanted)?.text);
    const coded = code && words && HAS_WORD.test(words) ? meaningOfCode(code, indexes) : undefined;
    if (code && words && coded && (coded.meant.length === 0 || agreement(words, coded, indexes) >= AGREEING)) {
      mentions.push(titled(`${pair[0].text} ${pair[1].text}`, code, words, indexes));
      place++;
    } else mentions.push(...mentionsOfRun(runs[place], indexes));
  }
  return mentions;
}

/** Whether the phrases after the first only say more of it, as ", unspecified" or ", type 2" does. */
const areQualifiers = ([, ...rest]: Phrase[]): boolean => rest.every(({ text }) => CONTINUES.test(text));

/** "Nausea and vomiting" is one title. "Diabetes, kidney disease" is two, though one subcode has both. */
function asOneName(text: string, phrases: Phrase[], indexes: Indexes): Mention | undefined {
  const whole = meaningOfName(text, indexes);
  const isOne =
    phrases
      .slice(1)
      .every(
        (phrase) => /\p{L}/u.test(phrase.text) && !namesAnIll(wordsOf(phrase.text)) && CONTINUES.test(phrase.text),
      ) ||
    (isNamed(whole) && indexes.names().isTitle(text, whole.matches[0].disease)) ||
    (isNamed(whole) && phrases.some((phrase) => meaningOfName(phrase.text, indexes).meant.length === 0));
  return isOne ? { text, after: "and", ...whole } : undefined;
}

/** As in "I50.9 Heart failure, unspecified" or "44054006 |Diabetes|", but not "E11.9, hypertension". */
function isTitleOf(code: string, title: string, phrases: Phrase[], indexes: Indexes): boolean {
  const coded = meaningOfCode(code, indexes);
  const isInCells = phrases.length === 2 && /[|\t]/.test(phrases[1].joint);
  const isQualified = areQualifiers(phrases) && phrases.every(({ text }) => text !== code);
  if (coded.meant.length === 0) return isInCells || isQualified;
  const isOtherDisease = ({ text }: Phrase): boolean => {
    const named = meaningOfName(text, indexes);
    return isNamed(named) && !named.meant.some((disease) => coded.meant.includes(disease));
  };
  const share = agreement(title, coded, indexes);
  return isInCells || isQualified ? share >= AGREEING : share === 1 && !phrases.some(isOtherDisease);
}

/** The one disease that these phrases are, where the commas or conjunctions between them belong to its title. */
function asOneMention(phrases: Phrase[], indexes: Indexes): Mention | undefined {
  const isApart = ({ after }: Phrase, place: number): boolean => place > 0 && (after === "line" || after === "except");
  if (phrases.some(isApart) || phrases.some(({ isQuoted }) => isQuoted)) return undefined;
  const text = phrases.map(({ joint, text: own }, place) => (place > 0 ? joint + own : own)).join("");
  const runs = runsOf(phrases.map((phrase) => phrase.text).join(" "), indexes);
  const [codes, words] = [true, false].map((wanted) => runs.filter(({ isCode }) => isCode === wanted));
  if (codes.length > 1 || words.length !== 1) return undefined;
  if (codes.length === 0) return asOneName(text, phrases, indexes);
  const [code, title] = [codes[0].text, words[0].text];
  return HAS_WORD.test(title) && isTitleOf(code, title, phrases, indexes)
    ? titled(text, code, title, indexes)
    : undefined;
}

/** The diseases of a list, each with what it may mean. */
export function mentionsOf(phrases: Phrase[], indexes: Indexes): Mention[] {
  const mentions: Mention[] = [];
  for (let start = 0, end = 0; start < phrases.length; start = end) {
    let one: Mention | undefined;
    end = Math.min(phrases.length, start + LONGEST_TITLE) + 1;
    while (!one && end-- > start + 2) one = asOneMention(phrases.slice(start, end), indexes);
    const [first, ...others] = one ? [one] : mentionsIn(phrases[start], indexes);
    if (first) mentions.push({ ...first, after: phrases[start].after }, ...others);
  }
  return mentions;
}
