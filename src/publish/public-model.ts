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
import { SMALLEST_GROUP } from "../support/small-counts.ts";
import { counted, listed } from "../support/wording.ts";

/** A figure that is null where showing it would reveal a group of 1 to 10 patients. */
export type Maskable = number | null;

export interface PublicDisease extends Omit<Disease, "patients"> {
  /** Null where all but a few patients had it. */
  patients: Maskable;
}

export interface PublicProfile extends Omit<Profile, "cases"> {
  cases: Maskable[];
}

/** Where `reverseCount` is masked, `direction` is what would hold were it 10. */
export interface PublicLink extends Omit<Link, "reverseCount" | "directionP"> {
  reverseCount: Maskable;
  directionP: Maskable;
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

export interface PublicEvaluation extends Omit<Evaluation, "histories" | "split" | "methods"> {
  histories: Maskable;
  split: Omit<Split, "trainPatients"> & { trainPatients: Maskable };
  methods: PublicMethod[];
}

/** How much was left out for privacy. These count entries, not patients. */
export interface Withheld {
  diseases: number;
  rules: number;
  links: number;
  /** Figures that are null, and subgroups that are left out. */
  figures: number;
}

/** All that a report or the service may know of a model. Plain data. `rules.codes[i]` is `diseases[i].code`. */
export interface PublicModel extends Pick<Model, "coding" | "weights" | "rules" | "ruleOptions" | "predictor"> {
  provenance: Omit<Provenance, "cohort"> & { cohort: PublicCohort };
  diseases: PublicDisease[];
  profiles: PublicProfile[];
  /** By rule: 1 where a shorter published rule is at least as confident. Too slow to work out at a click. */
  redundant: Uint8Array;
  links: PublicLinks;
  evaluation?: PublicEvaluation;
  withheld: Withheld;
}

/** The sentence that tells a reader what was left out. */
export function describeWithheld({ diseases, rules, links, figures }: Withheld): string {
  const counts = Object.entries({ "rare code": diseases, rule: rules, link: links, "other figure": figures });
  const parts = counts.filter(([, count]) => count > 0).map(([noun, count]) => counted(count, noun));
  const group = `a group of fewer than ${SMALLEST_GROUP} patients`;
  if (parts.length === 0) return `Nothing had to be withheld: no figure reveals ${group}.`;
  return `Withheld so as not to reveal ${group}: ${listed(parts)}.`;
}
