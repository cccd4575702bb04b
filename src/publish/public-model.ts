import type {
  Accuracy,
  Evaluation,
  ListLength,
  MethodResult,
  Split,
  SubgroupResult,
} from "../evaluation/evaluation.ts";
import type { Link, StoredLinks } from "../links/link.ts";
import type { Disease, Model, Provenance } from "../model/model.ts";
import type { Profile } from "../model/profiles.ts";
import type { Estimate } from "../statistics/normal.ts";
import { ROUNDING, SMALLEST_GROUP } from "../support/small-counts.ts";
import { counted, listed } from "../support/wording.ts";
import type { Maskable } from "./figures.ts";

export type { Maskable };

export type PublicDisease = Disease;

export interface PublicProfile extends Omit<Profile, "cases"> {
  cases: Maskable[];
}

type MaskableInLink = "reverseCount" | "directionP" | "unexposedCount";

/** A count that is null was taken as 10. So `direction` is what would hold then, and a ratio the least it could be. */
export interface PublicLink
  extends Omit<Link, MaskableInLink | "risk" | "baselineRisk">,
    Record<MaskableInLink, Maskable> {
  risk?: Maskable;
  baselineRisk?: Maskable;
}

export interface PublicLinks extends Omit<StoredLinks, "links"> {
  links: PublicLink[];
}

export interface PublicCohort {
  rows: Maskable;
  patients: Maskable;
  visits: Maskable;
  codes: Maskable;
  excluded: Record<string, Maskable>;
}

export interface PublicAccuracy {
  hitRate: Record<ListLength, Estimate | null>;
  recall: Record<keyof Accuracy["recall"], Maskable>;
  meanListLength: Maskable;
  coverage: Maskable;
}

export interface PublicSubgroup extends PublicAccuracy, Omit<SubgroupResult, keyof Accuracy> {}

export interface PublicMethod
  extends PublicAccuracy,
    Omit<MethodResult, keyof Accuracy | "baselineAtSameLength" | "subgroups"> {
  baselineAtSameLength?: Maskable;
  subgroups: PublicSubgroup[];
}

export interface PublicEvaluation extends Omit<Evaluation, "split" | "methods"> {
  split: Omit<Split, "trainPatients"> & { trainPatients: Maskable };
  methods: PublicMethod[];
}

/** How much was left out for privacy. These count entries, not patients. */
export interface Withheld {
  diseases: number;
  rules: number;
  links: number;
  /** Sentences on why more was left out than what is rare, and how to get it back. */
  notes: string[];
}

/** All that a page or the service may know of a model. Plain data. `rules.codes[i]` is `diseases[i].code`. */
export interface PublicModel extends Pick<Model, "coding" | "weights" | "rules" | "ruleOptions" | "predictor"> {
  provenance: Omit<Provenance, "cohort"> & { cohort: PublicCohort };
  diseases: PublicDisease[];
  profiles: PublicProfile[];
  /** By rule: 1 where a shorter published rule is at least as confident. Too slow to work out at a click. */
  redundant: Uint8Array;
  links: PublicLinks;
  evaluation?: PublicEvaluation;
  withheld: Withheld;
  /** By disease, its other names. `withTerms` adds them. */
  terms?: readonly string[];
  /** Set by the service, where its file was replaced by one that could not be loaded. */
  isStale?: boolean;
  /** Set by the app alone, which shows users their own data and so skips the gate. */
  isExact?: boolean;
}

export const ROUNDING_NOTE = `For privacy, counts are rounded to the nearest ${ROUNDING}, and shares and ratios follow from the rounded counts.`;

/** Tells a reader what was left out. */
export function describeWithheld({ diseases, rules, links, notes }: Withheld): string {
  const counts = Object.entries({ code: diseases, rule: rules, link: links });
  const parts = counts.filter(([, count]) => count > 0).map(([noun, count]) => counted(count, noun));
  const summary =
    parts.length === 0
      ? "No code, rule or link had to be withheld."
      : `Withheld so as not to reveal a group of fewer than ${SMALLEST_GROUP} patients: ${listed(parts)}.`;
  return [summary, ...notes].join(" ");
}
