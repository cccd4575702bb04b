import { createCodeIndex } from "./code-index.ts";
import type { Indexes } from "./meanings.ts";
import { type Mention, mentionsOf } from "./mentions.ts";
import { createNameIndex, type NameIndex } from "./name-index.ts";
import type { Match, SearchableModel } from "./searchable.ts";
import { asTyped, phrasesOf } from "./typed-list.ts";

/** Past these, the rest of a text is not read, and is named as not understood. */
const [MOST_PHRASES, LONGEST_TEXT] = [200, 10_000];

/** One entry of a typed list: a name, a code, a range, or several of these joined by "or". */
export interface Entry {
  /** As typed, without what follows an "except". */
  text: string;
  /** The diseases that it means, best first, by their indexes in the model. */
  diseases: number[];
  /** Those that an "except" took away. */
  excepted: number[];
  /** The code that it holds, be that in the model or not. */
  code?: string;
  /** The disease that it names beyond doubt, if it names one. */
  named?: number;
  /** Its parts that mean no disease of the model, as typed. */
  unread: string[];
  /** What those may have meant. */
  guesses: Match[];
}

/** The one reader of typed diseases, for every box of the explorer and for the API. */
export interface DiseaseReader {
  /** What one name, abbreviation, code or range may mean, best first. For no text, the commonest diseases. */
  suggest(text: string): Match[];
  /** The entries of a list, however it was typed or pasted. */
  read(text: string): Entry[];
}

function entryOf(mentions: Mention[], { codes }: Indexes): Entry {
  const split = mentions.findIndex(({ after }, place) => after === "except" && place > 0);
  const [wanted, unwanted] = split < 0 ? [mentions, []] : [mentions.slice(0, split), mentions.slice(split)];
  const meant = [...new Set(wanted.flatMap((mention) => mention.meant))];
  const isExcepted = (disease: number): boolean => unwanted.some((mention) => mention.meant.includes(disease));
  const unread = mentions.filter((mention) => mention.meant.length === 0);
  const only = mentions.length === 1 ? mentions[0] : undefined;
  return {
    text: wanted.map(({ text }) => (codes.printed(text) >= 0 ? asTyped(text) : text)).join(" or "),
    diseases: meant.filter((disease) => !isExcepted(disease)),
    excepted: meant.filter(isExcepted),
    code: only?.code,
    named: only?.matches[0]?.certainty === "named" ? only.matches[0].disease : undefined,
    unread: unread.map(({ text }) => text),
    guesses: unread.flatMap(({ text, matches }) => (matches.length > 0 ? matches : codes.findRespelled(text))),
  };
}

function createDiseaseReader(model: SearchableModel): DiseaseReader {
  let names: NameIndex | undefined;
  const indexes: Indexes = { codes: createCodeIndex(model), names: () => (names ??= createNameIndex(model)) };
  const { codes } = indexes;

  function read(text: string): Entry[] {
    const phrases = phrasesOf(text.slice(0, LONGEST_TEXT));
    const groups: Mention[][] = [];
    for (const mention of mentionsOf(phrases.slice(0, MOST_PHRASES), indexes)) {
      const last = groups.at(-1);
      if (last && (mention.after === "or" || mention.after === "except")) last.push(mention);
      else groups.push([mention]);
    }
    const rest = phrases[MOST_PHRASES]?.text ?? text.slice(LONGEST_TEXT, LONGEST_TEXT + 20);
    if (rest) groups.push([{ text: `everything from ${rest}`, after: "line", matches: [], meant: [] }]);
    return groups.map((mentions) => entryOf(mentions, indexes));
  }

  function suggest(typed: string): Match[] {
    const text = typed.trim().slice(0, LONGEST_TEXT);
    if (text === "") return codes.commonestFirst.map((disease) => ({ disease, certainty: "possible" }));
    const printed = codes.printed(text) >= 0;
    const mentions = printed ? [] : mentionsOf(phrasesOf(text).slice(0, MOST_PHRASES), indexes);
    const found = printed ? codes.find(text) : mentions.length === 1 ? mentions[0].matches : indexes.names().find(text);
    return found.length > 0 ? found : codes.findRespelled(text);
  }

  return { suggest, read };
}

const readers = new WeakMap<SearchableModel, DiseaseReader>();

/** Made on first use, and shared by all that search one model. */
export function diseaseReaderOf(model: SearchableModel): DiseaseReader {
  const reader = readers.get(model) ?? createDiseaseReader(model);
  readers.set(model, reader);
  return reader;
}

/** What a typed filter asks for: a selection for each entry, all of which must be met, with 1 for each disease meant. */
export function selectionsOf(model: SearchableModel, text: string | undefined): Uint8Array[] {
  return (text ? diseaseReaderOf(model).read(text) : []).map(({ diseases }) => {
    const selection = new Uint8Array(model.diseases.length);
    for (const disease of diseases) selection[disease] = 1;
    return selection;
  });
}

/** Text that is read as these entries again. */
export function filterText(
  { diseases }: SearchableModel,
  entries: readonly Pick<Entry, "text" | "excepted">[],
): string {
  const codesOf = (excepted: number[]): string => excepted.map((each) => asTyped(diseases[each].code)).join(" or ");
  return entries
    .map(({ text, excepted }) => (excepted.length > 0 ? `${text} except ${codesOf(excepted)}` : text))
    .join("; ");
}
