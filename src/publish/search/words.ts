/** Scripts that put no spaces between words, so that a word can start anywhere. */
export const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

/** Words that tell no disease from another. */
const FILLERS = setOf(`a an the of in on at to for by from as or and with due its is has other others unspecified
  specified nos nec elsewhere classified certain mention stated site sites part parts left right bilateral unilateral
  side organism initial encounter`);

/** Words that only say that something is wrong: "kidney disease" is also "Acute kidney failure". */
const VAGUE = setOf(`disease diseases disorder disorders syndrome syndromes condition conditions problem problems
  issue issues trouble illness`);

/** Words that narrow a disease which is known without them. */
const QUALIFIERS = setOf(`acute chronic subacute mild moderate severe recurrent primary essential type stage grade
  mellitus neoplasm neoplasms episode single controlled uncontrolled uncomplicated poorly well stable new known
  generalized closed female lower upper gland major decompensated exacerbation 1 2 3 4 5 3a 3b`);

// Words of one meaning, which endings alone do not bring together. Model-labelled.
const ORGANS = `kidney renal|heart cardiac|liver hepatic|lung pulmonary|stomach gastric|brain cerebral|bladder vesical
  |esophagus esophageal|uterus uterine womb|ovary ovarian|prostate prostatic|pancreas pancreatic|colon colonic
  |testis testicle testicular|rectum rectal|anus anal|intestine intestinal bowel|abdomen abdominal belly tummy
  |duodenum duodenal|vein venous|artery arterial|aorta aortic|valve valvular|spine spinal|femur femoral|pelvis pelvic
  |vertebra vertebral vertebrae|nose nasal|eye ocular|tooth teeth dental|foot feet|skin cutaneous|muscle muscular
  |retina retinal|larynx laryngeal|urine urinary|disc disk|thyroid|breast|blood|bone|joint|ear|gallbladder`;
const ILLS = `obesity obese|allergy allergic|asthma asthmatic|gout gouty|epilepsy epileptic|virus viral
  |bacteria bacterial|thrombosis thrombus clot|embolism embolus emboli|hemorrhage bleeding bleed|tumor neoplasm
  |fracture broken fx|calculus calculi stone|pain painful ache|pregnancy pregnant|menopause menopausal
  |psoriasis psoriatic|tuberculosis tuberculous|diabetes diabetic|infarction infarct|arrhythmia dysrhythmia
  |atherosclerosis atherosclerotic arteriosclerosis arteriosclerotic|osteoarthritis osteoarthrosis|sepsis septicemia
  |swelling swollen|history hx`;
const MEANINGS = new Map(
  `${ORGANS}|${ILLS}`.split("|").flatMap((line) => {
    const words = line.trim().split(" ");
    return words.map((word) => [word, words[0]] as const);
  }),
);
const ORGAN_WORDS = setOf(ORGANS.replaceAll("|", " "));

/** Marks the words that a name denies, as in "ulcer without hemorrhage". No typed word starts with it. */
const DENIED = "¬";
const DENIALS = setOf("without no not except excluding denies");
const ROMAN: Record<string, string> = { i: "1", ii: "2", iii: "3", iv: "4", v: "5", one: "1", two: "2" };
/** Abbreviations that are no plurals. */
const ENDS_IN_S = setOf("aids ards sars pcos sids");

export interface Word {
  text: string;
  /** How much of a name's meaning it carries, from 0 to 1. */
  weight: number;
}

/** Lower case, without accents or British spellings, and with words joined or parted in one way. */
function plainSpelling(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]|['’]s\b|['’]/g, "")
    .replace(/[ao]e(?=\p{L}{2}|a)/gu, "e")
    .replace(/(?<=\p{L}{3})our/gu, "or")
    .replace(/\bw\/o\b/g, "without")
    .replace(/\bw\//g, "with ")
    .replace(/\bh\/o\b/g, "history")
    .replace(/\bnot (?:elsewhere classified|otherwise specified)/g, "")
    .replace(/\b(non|pre|post|peri|gastro|hyper|hypo|intra|sub)[- ](?=\p{L})/gu, "$1")
    .replace(/(?<=\b[a-z]{2,})(?=\d+[ab]?\b)/g, " ")
    .replace(/(?<=\b(?:type|stage|dm|ckd)[- ])(?:i{1,3}|i?v|one|two)\b/g, (numeral) => ROMAN[numeral]);
}

export const isVague = (word: string): boolean => VAGUE.has(word);
/** Whether a disease may be offered whose name lacks the word, where no name has it. */
export const isDispensable = (word: string): boolean => QUALIFIERS.has(word) || MEANINGS.get(word) === "history";
export const isDenied = (word: string): boolean => word.startsWith(DENIED);

/** Whether the words could be a disease's whole name, as "kidney" alone or "type 2" could not. */
export function namesAnIll(words: readonly { text: string }[]): boolean {
  return words.some(({ text }) => !ORGAN_WORDS.has(text) && !QUALIFIERS.has(text) && !isDenied(text));
}

/** The words that carry meaning. As in the ICD, what stands in brackets may be said or left unsaid. */
export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  let isAside = false;
  let denies = false;
  for (const token of plainSpelling(text).match(/[\p{L}\p{M}\p{N}]+|[()[\],]/gu) ?? []) {
    if ("()[],".includes(token)) {
      if (token !== ",") isAside = token === "(" || token === "[";
      denies = false;
    } else if (DENIALS.has(token)) denies = true;
    else if (token === "with") denies = false;
    // The A of "hepatitis A" is no article.
    else if (!FILLERS.has(token) || (token === "a" && /^(?:hep|vitamin|influenza)/.test(words.at(-1)?.text ?? ""))) {
      const weight = isAside || denies ? 0 : VAGUE.has(token) || QUALIFIERS.has(token) ? 0.2 : 1;
      words.push({ text: denies ? DENIED + token : token, weight });
    }
  }
  return words;
}

/** What a word has in common with its plural, its adjective and the words of the same meaning. */
export function stemOf(word: string): string {
  if (word.length < 4 || ENDS_IN_S.has(word)) return MEANINGS.get(word) ?? word;
  const singular = word.replace(/ies$/, "y").replace(/(?<=ss|us)es$|(?<![siu])s$/, "");
  return (
    MEANINGS.get(word) ?? MEANINGS.get(singular) ?? singular.replace(/(?<=.{4})(?:i[ac]|ive|ion|ed|ing|al|e)$/, "")
  );
}

/** The words that mean the same as some other, so that the start of "renal" finds "kidney". */
export const WORDS_WITH_ALIKES: readonly string[] = [...MEANINGS.keys()];

/** Whether two words differ by one wrong, missing, extra or swapped letter after the first. */
export function isOneSlipApart(a: string, b: string): boolean {
  if (a[0] !== b[0] || Math.abs(a.length - b.length) > 1) return false;
  let at = 1;
  while (at < a.length && a[at] === b[at]) at++;
  const restsAgree = (inA: number, inB: number): boolean => a.slice(at + inA) === b.slice(at + inB);
  const isSwap = a[at] === b[at + 1] && a[at + 1] === b[at] && restsAgree(2, 2);
  return restsAgree(1, 1) || restsAgree(0, 1) || restsAgree(1, 0) || isSwap;
}
