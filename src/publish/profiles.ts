import type { Model } from "../model/model.ts";
import { roundCount, SMALLEST_GROUP } from "../support/small-counts.ts";
import { publishCount } from "./figures.ts";
import type { PublicProfile } from "./public-model.ts";

/** Each sex and age band of 11 or more patients, with its cases of the published diseases. */
export function publishProfiles(
  { profiles, diseases }: Model,
  isPublished: (code: string) => boolean,
): PublicProfile[] {
  return profiles
    .filter(({ patients }) => patients >= SMALLEST_GROUP)
    .map(({ by, group, patients, cases }) => ({
      by,
      group,
      patients: roundCount(patients),
      cases: cases.filter((_, disease) => isPublished(diseases[disease].code)).map((count) => publishCount(count)),
    }));
}
