import { splitVersion } from "../codes/icd.ts";
import { type AgeLimits, ANY_AGE } from "../codes/official.ts";
import type { CodeList } from "../codes/ranges.ts";
import { matchCodes } from "../codes/selection.ts";
import { agesOf, isDisease, sexOf } from "../codes/traits.ts";
import { UNKNOWN_SEX } from "../cohort/cohort.ts";
import { SequelaError } from "../support/errors.ts";
import { indexesWhere } from "../support/typed-arrays.ts";
import { firstFew } from "../support/wording.ts";
import { createComplicationFilter } from "./complications.ts";
import type { ResolvedHistory } from "./history.ts";
import { DEFAULT_TOP, type ListOptions, type PredictingModel } from "./types.ts";

/** A patient who is too young for a diagnosis may be old enough by the time that is predicted. */
const YEARS_AHEAD = 5;

export type ListingModel = Pick<PredictingModel, "coding"> &
  Partial<Pick<PredictingModel, "diseases" | "links" | "predictor" | "provenance">>;

export function listLength({ top = DEFAULT_TOP }: ListOptions): number {
  return top;
}

export function namesFor(codes: readonly string[], { diseases = [] }: ListingModel): string[] {
  const names = new Map(diseases.map(({ code, name }) => [code, name]));
  return codes.map((code) => names.get(code) ?? "");
}

/** By item: the items to which an established link leads from it. */
function linkedItems(codes: readonly string[], { links }: ListingModel): number[][] {
  if (!links || links.unavailable) {
    throw new SequelaError(
      (option) =>
        `This model has no links to filter by. ${links?.unavailable ?? ""} Drop ${option({ linkedOnly: true })}.`,
    );
  }
  const itemOf = new Map(codes.map((code, item) => [code, item]));
  const linked = codes.map((): number[] => []);
  for (const link of links.links) {
    const from = itemOf.get(link.from);
    const to = itemOf.get(link.to);
    if (from !== undefined && to !== undefined) linked[from].push(to);
  }
  return linked;
}

/** Gives the items that the option `for` names. It is asked the same for patient after patient, so the last is kept. */
export function createSelector(codes: readonly string[], { coding }: ListingModel): (wanted: CodeList) => number[] {
  let last: { wanted: CodeList; items: number[] } | undefined;
  return (wanted) => {
    if (last?.wanted !== wanted) {
      const { selected: chosen, unmatched } = matchCodes(wanted, { codes: [...codes], coding }, "for");
      if (unmatched.length > 0) {
        throw new SequelaError(
          (option) =>
            `The model cannot predict ${firstFew(unmatched)}: its data had too few such patients, or none. Leave that out of ${option("for")}.`,
        );
      }
      last = { wanted, items: [...indexesWhere(codes.length, (item) => chosen[item] === 1)] };
    }
    return last.items;
  };
}

/** Gives, by item, 1 where it may be listed for this patient. The array is reused by the next call. */
export function createEligibility(
  codes: readonly string[],
  model: ListingModel,
): (history: ResolvedHistory, options: ListOptions) => Uint8Array {
  const { coding } = model;
  const byKindOfPatient = new Map<number, Uint8Array>();
  const eligible = new Uint8Array(codes.length);
  const select = createSelector(codes, model);
  const yearsAhead = model.predictor?.question.target === "same-visit" ? 0 : YEARS_AHEAD;
  let linked: number[][] | undefined;
  let limited: { item: number; ages: AgeLimits }[] | undefined;
  let keepComplications: ReturnType<typeof createComplicationFilter> | undefined;

  function possibleFor({ sex, version }: ResolvedHistory, diseasesOnly: boolean): Uint8Array {
    const key = (version ?? 0) * 8 + sex * 2 + Number(diseasesOnly);
    const possible =
      byKindOfPatient.get(key) ??
      Uint8Array.from(codes, (code) => {
        const fitsSex = sex === UNKNOWN_SEX || [UNKNOWN_SEX, sex].includes(sexOf(code, coding));
        const fitsVersion = !version || (splitVersion(code).version ?? version) === version;
        return Number(fitsSex && fitsVersion && (!diseasesOnly || isDisease(code, coding)));
      });
    byKindOfPatient.set(key, possible);
    return possible;
  }

  return (history, { diseasesOnly, linkedOnly, complications, for: wanted }) => {
    const possible = possibleFor(history, Boolean(diseasesOnly));
    if (linkedOnly) {
      linked ??= linkedItems(codes, model);
      eligible.fill(0);
      for (const from of new Set(history.visits.flat()))
        for (const to of linked[from] ?? []) eligible[to] = possible[to];
    } else {
      eligible.set(possible);
    }
    limited ??= [...codes.entries()]
      .map(([item, code]) => ({ item, ages: agesOf(code, coding) }))
      .filter(({ ages }) => ages[0] > 0 || ages[1] < ANY_AGE[1]);
    for (const { item, ages } of limited) {
      if (history.age >= ages[1] + 1 || history.age + yearsAhead < ages[0]) eligible[item] = 0;
    }
    if (complications) {
      keepComplications ??= createComplicationFilter(codes, coding, model.predictor);
      keepComplications(eligible, history.visits.flat());
    }
    if (wanted !== undefined) {
      const chosen = select(wanted).filter((item) => eligible[item]);
      eligible.fill(0);
      for (const item of chosen) eligible[item] = 1;
    }
    for (const items of history.visits) for (const item of items) if (item >= 0) eligible[item] = 0;
    return eligible;
  };
}
