import { isGroupLabel } from "../../codes/icd.ts";
import { type Reading, readingsOf, type TypedWord } from "./readings.ts";
import { BORROWED, type Match, type SearchableModel } from "./searchable.ts";
import {
  isDenied,
  isDispensable,
  isOneSlipApart,
  isVague,
  namesAnIll,
  stemOf,
  UNSPACED,
  WORDS_WITH_ALIKES,
  type Word,
  wordsOf,
} from "./words.ts";

/** How well a typed word stands for a name's word, or for none, where 1 is the very word. */
const FIT = { alike: 0.95, start: 0.7, slip: 0.6, needless: 0.9, dropped: 0.7 };
/** What is added to a name's score: for being the title, for each tenfold in patients, and so on. */
const BONUS = { title: 0.1, borrowed: -0.08, tenfold: 0.07, status: -0.15, residual: -0.11 };
/** Such a name is for what is left over, and the plain name belongs elsewhere if anywhere has it. */
const RESIDUAL = /^other\b|\bother sites|classified elsewhere/i;
/** The share of a name's meaning that text must say to name it. "Pancreatitis" does not name "Mumps pancreatitis". */
const NAMING_SHARE = 0.6;
const SHORTEST_MISSPELLING = 5;
/** A shorter word may be an abbreviation that is not known here, rather than a word's start. */
const SHORTEST_SURE_START = 4;

interface Name {
  disease: number;
  text: string;
  words: Word[];
  bonus: number;
  isTitle: boolean;
}

export interface NameMatch extends Match {
  score: number;
  /** Whether its title holds every word that was needed. */
  isInTitle: boolean;
}

/** A typed word, as the words of names that it can stand for. */
interface Sought {
  fits: Map<string, number>;
  /** The fit of a name that lacks it: 0 where it is needed. */
  lacking: number;
  /** The fits that are too doubtful to act on are those up to this. */
  doubtful: number;
}

export interface NameIndex {
  /** The diseases with a name that holds the text's words, best first. Failing that, those that it may mean. */
  find(text: string): NameMatch[];
  /** The share of the text's words that any of the disease's names has. Of text with no such word, 1. */
  shareKnown(text: string, disease: number): number;
  /** Whether the text has just the words of the disease's title. */
  isTitle(text: string, disease: number): boolean;
}

function namesOf(model: SearchableModel): Name[] {
  const { coding, diseases, terms } = model;
  return diseases.flatMap(({ code, name, patients, isDisease }, disease) => {
    const prior = BONUS.tenfold * Math.log10(patients + 1) + (isDisease ? 0 : BONUS.status);
    // An item that is opaque text or a group is its own name.
    const titles = coding.system === "none" || isGroupLabel(code, coding) ? [name, code] : [name];
    return [...titles, ...(terms?.[disease].split("\t") ?? [])].flatMap((each, place) => {
      const [isTitle, isBorrowed] = [place < titles.length, each.startsWith(BORROWED)];
      const text = isBorrowed ? each.slice(BORROWED.length) : each;
      const bonus =
        prior + (isTitle ? BONUS.title : isBorrowed ? BONUS.borrowed : 0) + (RESIDUAL.test(text) ? BONUS.residual : 0);
      return text ? { disease, text, words: wordsOf(text), bonus, isTitle } : [];
    });
  });
}

function judge(name: Name, sought: Sought[], { likelihood, words: typed }: Reading): NameMatch | undefined {
  const { disease, text, words, bonus, isTitle } = name;
  let fit = likelihood;
  let isDoubtful = false;
  for (const { fits, lacking, doubtful } of sought) {
    let best = lacking;
    for (const word of words) best = Math.max(best, fits.get(word.text) ?? 0);
    if (best === 0) return undefined;
    fit *= best;
    isDoubtful ||= best <= doubtful;
  }
  let [said, all] = [0, 0];
  for (const word of words) {
    all += word.weight;
    if (sought.some(({ fits }) => fits.has(word.text))) said += word.weight;
  }
  const share = all > 0 ? said / all : 0;
  const isNamed = share > NAMING_SHARE && namesAnIll(typed);
  const certainty = isDoubtful ? "possible" : isNamed ? "named" : isTitle ? "likely" : "possible";
  const score = fit * (0.4 + 0.6 * share) + bonus;
  return { disease, term: isTitle ? undefined : text, certainty, score, isInTitle: isTitle && !isDoubtful };
}

export function createNameIndex(model: SearchableModel): NameIndex {
  const names = namesOf(model);
  const namesWith = new Map<string, Name[]>();
  for (const name of names) {
    for (const { text } of name.words) {
      const others = namesWith.get(text);
      if (others) others.push(name);
      else namesWith.set(text, [name]);
    }
  }
  const vocabulary = [...new Set([...namesWith.keys(), ...WORDS_WITH_ALIKES])];
  const byStem = Map.groupBy(vocabulary, stemOf);
  const byDisease = Map.groupBy(names, ({ disease }) => disease);

  function seek({ text, isWhole }: TypedWord, loosely: boolean): Sought {
    const fits = new Map<string, number>();
    function allow(word: string, fit: number): void {
      for (const alike of byStem.get(stemOf(word)) ?? []) {
        fits.set(alike, Math.max(fits.get(alike) ?? 0, alike === word ? fit : fit * FIT.alike));
      }
    }
    allow(text, 1);
    const isUnspaced = UNSPACED.test(text);
    // A code that is not there must not be taken for a misspelling of one that is.
    const maySlip = loosely && fits.size === 0 && text.length >= SHORTEST_MISSPELLING && !/\d/.test(text);
    for (const word of isWhole ? [] : vocabulary) {
      if (isUnspaced ? word.includes(text) : word.startsWith(text)) allow(word, FIT.start);
      else if (maySlip && isOneSlipApart(text, word)) allow(word, FIT.slip);
    }
    const isNeedless = isVague(text) || isDenied(text);
    const isDropped = loosely && isDispensable(text);
    const startsSurely = isUnspaced || text.length >= SHORTEST_SURE_START;
    return {
      fits,
      lacking: isNeedless ? FIT.needless : isDropped ? FIT.dropped : 0,
      doubtful: loosely ? 1 : startsSurely ? FIT.slip : FIT.start,
    };
  }

  function matchesOf(reading: Reading, loosely: boolean): NameMatch[] {
    const { words } = reading;
    // Typed alone, an abbreviation that names nothing here may be the start of a longer word.
    const sought = words.map((word) =>
      seek(loosely && words.length === 1 ? { ...word, isWhole: false } : word, loosely),
    );
    const needed = sought.find(({ lacking }) => lacking === 0);
    // After a word that is sure, a short one is the start of the next, as in "atrial fib".
    if (words.length > 1 && !loosely) sought[words.length - 1].doubtful = FIT.slip;
    const candidates = new Set([...(needed?.fits.keys() ?? [])].flatMap((word) => namesWith.get(word) ?? []));
    return [...candidates].flatMap((name) => judge(name, sought, reading) ?? []);
  }

  return {
    find(text) {
      const readings = readingsOf(text);
      const strict = readings.flatMap((reading) => matchesOf(reading, false));
      const all = strict.length > 0 ? strict : readings.flatMap((reading) => matchesOf(reading, true));
      all.sort((a, b) => b.score - a.score);
      return Array.from(Map.groupBy(all, ({ disease }) => disease).values(), (own) => {
        const isInTitle = own.some((match) => match.isInTitle);
        const surest = own.find(({ certainty }) => certainty === "named") ?? own.find((match) => match.isInTitle);
        const { term, certainty } = surest ?? own[0];
        return { ...own[0], term: isInTitle ? undefined : term, certainty, isInTitle };
      });
    },
    isTitle(text, disease) {
      const spelled = (words: Word[]): string => words.map((word) => stemOf(word.text)).join(" ");
      return (
        byDisease.get(disease)?.some(({ isTitle, words }) => isTitle && spelled(words) === spelled(wordsOf(text))) ??
        false
      );
    },
    shareKnown(text, disease) {
      const known = new Set(byDisease.get(disease)?.flatMap(({ words }) => words.map((word) => stemOf(word.text))));
      const isKnown = ({ text: word }: TypedWord): boolean => isDenied(word) || known.has(stemOf(word));
      const shares = readingsOf(text).map(({ words }) => words.filter(isKnown).length / words.length);
      return shares.length > 0 ? Math.max(...shares) : 1;
    },
  };
}
