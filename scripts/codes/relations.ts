import { NOTE_MARKS, ROUTINE } from "../../src/codes/kinds.ts";
import { type CodeTree, commonest, type Entries } from "./code-tree.ts";
import { groupTitles } from "./groups.ts";
import { notesOf } from "./notes.ts";
import { ccsCategories, editedCodes, editedCodesOf2026 } from "./sources.ts";

/** Categories of the CCS that gather several diseases. Each of the others is one disease under several codes. */
const ASSORTED =
  /^Other|^Residual|^Miscellaneous|^Administrative|^E Codes|unspecified site|electrolyte|omplications? of|mellitus with|Nutritional def|Deficiency and|Coagulation|symptoms|dysrhythmias|^Systemic lupus|^Retinal|^Inflammat|^Thyroid|^Esophageal|^Poisoning/;
const NORMAL_PREGNANCY = "196";
/** The agent of an infection is written only beside the disease that it causes. */
const AGENT = /as the cause of diseases? classified|infection in conditions classified elsewhere/i;
const LATE_EFFECT = /^(?:late effects? of|sequelae of|old) /i;
/** A note that names more categories than this, such as "any neoplasm", ties none of them to its code. */
const MOST_CATEGORIES_TIED = 14;
const ASKS_FOR_ANY_CODE = /to (?:further )?(?:identify|specify) (?:the )?(?:specifi\w+ )?(?:complication|condition)/i;
const OTHER_CONDITION_OF_MOTHER = /classifiable elsewhere|status of the mother/i;

/** Each code's family, which is its CCS category where that is one disease; or ROUTINE. */
export function familyEntries(tree: CodeTree): Entries {
  const [categories, titles] = [ccsCategories(tree.version), groupTitles()];
  const familyOf = (code: string): string | undefined => {
    const category = categories.get(code);
    if (category === NORMAL_PREGNANCY || AGENT.test(tree.titleOf(tree.categoryOf(code)))) return ROUTINE;
    return category && (ASSORTED.test(titles.get(`ccs ${category}`) ?? "Other") ? "" : category);
  };
  return tree.entriesFor((node) => {
    const [family, share = 0] = commonest(tree.sharesUnder(node, familyOf)) ?? [];
    return family === undefined || share > 0.5 ? family : "";
  });
}

/** The diseases that each category of late effects is about: those of its block whose titles share a word with it. */
function lateEffects(tree: CodeTree): [string, string[]][] {
  const categories = tree.childrenOf("");
  const stemsOf = (code: string): Set<string> =>
    new Set(
      tree
        .titleOf(code)
        .toLowerCase()
        .replace(LATE_EFFECT, "")
        .match(/\b(?!disea|other|unspe|class|elsew)[a-z]{5}/g),
    );
  return categories
    .filter((code) => LATE_EFFECT.test(tree.titleOf(code)))
    .map((late) => {
      const isNear = (code: string): boolean => code !== late && code.slice(0, 2) === late.slice(0, 2);
      const isInChapter = (code: string): boolean => code !== late && code[0] === late[0];
      const named = categories.filter((code) => isInChapter(code) && !stemsOf(code).isDisjointFrom(stemsOf(late)));
      // The block of cerebrovascular disease names its members by artery and lesion.
      return [late, /cerebrovascular/.test(tree.titleOf(late)) ? categories.filter(isNear) : named];
    });
}

/** For each code, the codes that its notes name, each after one of NOTE_MARKS. */
export function noteEntries(tree: CodeTree): Entries {
  const manifestations =
    tree.version === 9 ? editedCodes(9)("Principal_Manifestation") : editedCodesOf2026()("manifestation_not_pdx");
  const isManifestation = (node: string): boolean =>
    (tree.sharesUnder(node, (code) => (tree.whole.has(code) ? manifestations.has(code) : undefined)).get(true) ?? 0) >
    0.5;
  const marks = new Map<string, Set<string>>();
  const add = (source: string, mark: string, targets: string[]): void => {
    for (const target of targets) marks.getOrInsert(source, new Set()).add(mark + target);
  };
  const notes = notesOf(tree);
  for (const { source, kind, opening, targets } of notes) {
    const isCategory = source === tree.categoryOf(source);
    if (isCategory && targets.length === 0 && ASKS_FOR_ANY_CODE.test(opening)) add(source, NOTE_MARKS.withAny, [""]);
    const others = targets.filter((target) => tree.categoryOf(target) !== tree.categoryOf(source));
    if (new Set(others.map((target) => tree.categoryOf(target))).size > MOST_CATEGORIES_TIED) continue;
    const isToManifestation = /manifestation/i.test(opening) && kind === "additional";
    if (kind === "first" && isManifestation(source)) add(source, NOTE_MARKS.cause, others);
    else if (isToManifestation) add(source, NOTE_MARKS.manifestation, others);
    else add(source, NOTE_MARKS.together, others);
  }
  // A note that every subcategory has is the category's.
  for (const category of tree.childrenOf("")) {
    const tied = tree.childrenOf(category).map((child) => {
      const own = [...(marks.get(child) ?? [])].filter((marked) => marked[0] === NOTE_MARKS.together);
      return new Set(own.map((marked) => tree.categoryOf(marked.slice(1))));
    });
    if (tied.length > 0) add(category, NOTE_MARKS.together, [...tied.reduce((a, b) => a.intersection(b))]);
  }
  for (const [late, diseases] of lateEffects(tree)) add(late, NOTE_MARKS.lateEffectOf, diseases);
  for (const node of tree.nodes) {
    const [category, title] = [tree.categoryOf(node), tree.titleOf(node)];
    if (node === category && OTHER_CONDITION_OF_MOTHER.test(title)) add(node, NOTE_MARKS.withAny, [""]);
    if (node.length === category.length + 1 && /\bwith\b/.test(title) && !/\bwith\b/.test(tree.titleOf(category))) {
      add(node, NOTE_MARKS.complicated, [""]);
    }
  }
  // A category is led to its subcodes' manifestations, though it is not tied to them.
  for (const [source, own] of [...marks]) {
    for (const marked of own) {
      const [category, target] = [tree.categoryOf(source), tree.categoryOf(marked.slice(1))];
      if (marked[0] === NOTE_MARKS.manifestation) add(category, NOTE_MARKS.leadsTo, [target]);
      if (marked[0] === NOTE_MARKS.cause) add(target, NOTE_MARKS.leadsTo, [category]);
    }
  }
  return new Map(marks.entries().map(([source, own]) => [source, [...own].join(" ")]));
}
