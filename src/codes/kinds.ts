import { categoryOf, type IcdCode, icdOfPrinted, isCategory, listKey } from "./icd.ts";
import { inRange } from "./ranges.ts";
import { shippedTable } from "./shipped-tables.ts";
import { nearestEntry, valueAt } from "./table.ts";
import { codesBehind, isDisease } from "./traits.ts";
import type { Coding, Vocabulary } from "./vocabulary.ts";

/**
 * What an association is: a finding; codes that coders are told to write together; one disease twice, or its late effect;
 * or one with a status, a cause or routine care in pregnancy. Of several, a rule has the last.
 */
export const KINDS = ["clinical", "coding", "same", "context"] as const;
export type Kind = (typeof KINDS)[number];
export const [CLINICAL, CODING, SAME, CONTEXT] = [0, 1, 2, 3];

/** In the table of families: the family of routine care in pregnancy, and of the agents of infections. */
export const ROUTINE = "-";

/** In the table of notes, what a code is to the one after the mark. */
export const NOTE_MARKS = {
  together: "+",
  manifestation: ">",
  cause: "<",
  lateEffectOf: "=",
  leadsTo: "^",
  /** These two stand alone: it asks for whichever code explains it, and it is its category's disease with a complication. */
  withAny: "*",
  complicated: "!",
};

interface Note {
  mark: string;
  target: string;
  isOfCategory: boolean;
}

interface Facts {
  icd?: IcdCode;
  category: string;
  isContext: boolean;
  family: string;
  notes: Note[];
}

function notesAt(icd: IcdCode): Note[] {
  const notes: Note[] = [];
  const shortest = categoryOf(icd).code.length;
  for (let length = shortest; length <= icd.code.length; length++) {
    for (const marked of valueAt(shippedTable("notes", icd.version), icd.code.slice(0, length))?.split(" ") ?? []) {
      notes.push({ mark: marked[0], target: marked.slice(1), isOfCategory: length === shortest });
    }
  }
  return notes;
}

const familyOf = ({ version, code }: IcdCode): string =>
  nearestEntry(shippedTable("family", version), code)?.value ?? "";

function factsOf(printed: string, coding: Coding): Facts {
  const icd = icdOfPrinted(printed, coding);
  if (icd) {
    const family = familyOf(icd);
    const isContext = family === ROUTINE || !isDisease(printed, coding);
    return { icd, category: categoryOf(icd).code, isContext, family, notes: notesAt(icd) };
  }
  const members = codesBehind(printed, coding);
  const isContextCode = ({ first }: (typeof members)[number]): boolean => familyOf(first) === ROUTINE;
  const isContext = !isDisease(printed, coding) || (members.length > 0 && members.every(isContextCode));
  return { category: "", isContext, family: "", notes: [] };
}

const hasMark = ({ notes }: Facts, wanted: string): boolean => notes.some(({ mark }) => mark === wanted);

/** Whether a note of `a` tells coders to write `b` too. A complication with a code of its own is no such thing. */
function asksFor(a: Facts, b: string): boolean {
  return a.notes.some(({ mark, target, isOfCategory }) => {
    if (mark === NOTE_MARKS.together) return b.startsWith(target) || (isOfCategory && target.startsWith(b));
    const isEitherEnd = mark === NOTE_MARKS.manifestation || mark === NOTE_MARKS.cause;
    return (
      isEitherEnd && !isOfCategory && b.startsWith(target) && (mark === NOTE_MARKS.manifestation || target.length > 3)
    );
  });
}

const names = ({ notes }: Facts, wanted: string, other: Facts): boolean =>
  notes.some(({ mark, target }) => mark === wanted && target === other.category);

function kindWithinCategory(a: Facts, b: Facts, first: IcdCode, second: IcdCode): number {
  const subcategory = ({ code }: IcdCode): string => code.slice(0, a.category.length + 1);
  if (subcategory(first) === subcategory(second)) return SAME;
  if (hasMark(a, NOTE_MARKS.complicated) || hasMark(b, NOTE_MARKS.complicated)) return CLINICAL;
  return isCategory(first) || isCategory(second) || (a.family !== "" && a.family === b.family) ? SAME : CLINICAL;
}

/** Tells the kinds of pairs of items, from the official coding notes and families of codes. */
export class KindFinder {
  readonly #items: Pick<Vocabulary, "codes" | "coding">;
  readonly #facts: Facts[] = [];
  /** By B and then A: the kind, plus 1. */
  readonly #known: Uint8Array[] = [];

  constructor(items: Pick<Vocabulary, "codes" | "coding">) {
    this.#items = items;
  }

  #factsOf(item: number): Facts {
    this.#facts[item] ??= factsOf(this.#items.codes[item], this.#items.coding);
    return this.#facts[item];
  }

  isContext(item: number): boolean {
    return this.#factsOf(item).isContext;
  }

  /** Such a code says what once happened, and so makes a poor headline. */
  isLateEffect(item: number): boolean {
    return hasMark(this.#factsOf(item), NOTE_MARKS.lateEffectOf);
  }

  /** Whether the items are a clinical finding whichever way they are read. */
  areClinical(items: readonly number[] | Int32Array): boolean {
    return items.every((a) => !this.isLateEffect(a) && items.every((b) => a === b || this.between(a, b) === CLINICAL));
  }

  /** The place in KINDS of "those with A have B too". */
  between(a: number, b: number): number {
    this.#known[b] ??= new Uint8Array(this.#items.codes.length);
    this.#known[b][a] ||= 1 + this.#judge(a, b);
    return this.#known[b][a] - 1;
  }

  /** Whether B is known to be a manifestation of A, so that this is the direction in which to show the two. */
  leadsTo(a: number, b: number): boolean {
    return names(this.#factsOf(a), NOTE_MARKS.leadsTo, this.#factsOf(b));
  }

  /** A named disease may be another item under another name. */
  #shareCodes(a: number, b: number): boolean {
    const { codes, coding } = this.#items;
    const [own, other] = [a, b].map((item) => codesBehind(codes[item], coding));
    const isWithin = (parts: typeof own, wholes: typeof own): boolean =>
      parts.length > 0 && parts.every(({ first }) => wholes.some((whole) => inRange(listKey(first), whole)));
    const isComplicated = ({ first }: (typeof own)[number]): boolean =>
      notesAt(first).some(({ mark }) => mark === NOTE_MARKS.complicated);
    return (isWithin(own, other) && !own.every(isComplicated)) || (isWithin(other, own) && !other.every(isComplicated));
  }

  #judge(item: number, other: number): number {
    const [a, b] = [this.#factsOf(item), this.#factsOf(other)];
    if (a.isContext || b.isContext) return CONTEXT;
    if (!a.icd || !b.icd) return this.#items.coding.defined && this.#shareCodes(item, other) ? SAME : CLINICAL;
    if (a.icd.version !== b.icd.version) return a.family !== "" && a.family === b.family ? SAME : CLINICAL;
    if (a.category === b.category) return kindWithinCategory(a, b, a.icd, b.icd);
    if (names(a, NOTE_MARKS.lateEffectOf, b) || names(b, NOTE_MARKS.lateEffectOf, a)) return SAME;
    if (asksFor(a, b.icd.code) || asksFor(b, a.icd.code) || hasMark(a, NOTE_MARKS.withAny)) return CODING;
    return a.family !== "" && a.family === b.family ? SAME : CLINICAL;
  }
}
