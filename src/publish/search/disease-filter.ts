import { diseaseIndexOf, type SearchableModel } from "./disease-search.ts";

const MOST_TERMS = 16;

/**
 * What a typed filter asks for: one selection for each disease named, with 1 for every item that it could be.
 * Commas part the diseases, and so do spaces where the words name nothing together, as in "E11 N18".
 */
export function selectionsOf(model: SearchableModel, text: string | undefined): Uint8Array[] {
  if (text === undefined || text.trim() === "") return [];
  const { meantBy } = diseaseIndexOf(model);

  function readings(term: string): number[][] {
    const together = meantBy(term, false);
    if (together.length > 0) return [together];
    const words = term.split(/\s+/).slice(0, MOST_TERMS);
    const apart = words.map((word) => meantBy(word, false));
    return apart.every((found) => found.length > 0) ? apart : [meantBy(term, true)];
  }

  const terms = text.split(/[,;，|]/).map((term) => term.trim());
  // A title may have commas of its own, but "diabetes, kidney" means two diseases even where one title has both.
  const whole = text.trim().toLowerCase();
  const isTitle = model.diseases.some(({ code, name }) => name.toLowerCase() === whole || code.toLowerCase() === whole);
  return (isTitle ? [text.trim()] : terms.filter(Boolean).slice(0, MOST_TERMS)).flatMap(readings).map((found) => {
    const selection = new Uint8Array(model.diseases.length);
    for (const index of found) selection[index] = 1;
    return selection;
  });
}
