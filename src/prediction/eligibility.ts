import { splitVersion } from "../codes/icd.ts";
import { isDisease, sexOf } from "../codes/traits.ts";
import { UNKNOWN_SEX } from "../cohort/cohort.ts";
import { SequelaError } from "../support/errors.ts";
import type { ResolvedHistory } from "./history.ts";
import { DEFAULT_TOP, type ListOptions, type PredictingModel } from "./types.ts";

export type ListingModel = Pick<PredictingModel, "coding"> & Partial<Pick<PredictingModel, "diseases" | "links">>;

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

/** Gives, by item, 1 where it may be listed for this patient. The array is reused by the next call. */
export function createEligibility(
  codes: readonly string[],
  model: ListingModel,
): (history: ResolvedHistory, options: ListOptions) => Uint8Array {
  const { coding } = model;
  const byKindOfPatient = new Map<number, Uint8Array>();
  const eligible = new Uint8Array(codes.length);
  let linked: number[][] | undefined;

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

  return (history, { diseasesOnly, linkedOnly }) => {
    const possible = possibleFor(history, Boolean(diseasesOnly));
    if (linkedOnly) {
      linked ??= linkedItems(codes, model);
      eligible.fill(0);
      for (const from of new Set(history.visits.flat()))
        for (const to of linked[from] ?? []) eligible[to] = possible[to];
    } else {
      eligible.set(possible);
    }
    for (const items of history.visits) for (const item of items) if (item >= 0) eligible[item] = 0;
    return eligible;
  };
}
