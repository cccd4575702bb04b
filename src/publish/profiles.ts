import type { Model } from "../model/model.ts";
import { DIVISIONS } from "../model/profiles.ts";
import { isSafeShare, strataToMask } from "./masks.ts";
import type { PublicProfile } from "./public-model.ts";

/**
 * The profiles for the diseases at `published`. Sex and age are never crossed, so each count stands beside just one
 * total, and masking within its division is enough.
 */
export function publishProfiles({ profiles, diseases, provenance }: Model, published: number[]): PublicProfile[] {
  const everyone = provenance.cohort.patients;
  return DIVISIONS.flatMap((division) => {
    const all = profiles.filter(({ by }) => by === division);
    const isLeftOut = strataToMask(
      all.map(({ patients }) => [patients]),
      [everyone],
    );
    const groups = all.filter((_, group) => !isLeftOut[group]);
    const masks = published.map((disease) => {
      const total = diseases[disease].patients;
      if (!isSafeShare(total, everyone)) return groups.map(() => true);
      const cells = groups.map(({ patients, cases }) => [cases[disease], patients - cases[disease]]);
      return strataToMask(cells, [total, everyone - total]);
    });
    return groups.map(({ by, group, patients, cases }, index) => ({
      by,
      group,
      patients,
      cases: published.map((disease, place) => (masks[place][index] ? null : cases[disease])),
    }));
  });
}
