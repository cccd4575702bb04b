import { KINDS, type Kind, KindFinder } from "../../src/codes/kinds.ts";
import { leadingLinks } from "../../src/links/highlights.ts";
import { describeRiskPeriod } from "../../src/links/wording.ts";
import type { Maskable } from "../../src/publish/figures.ts";
import type { PublicDisease, PublicLink, PublicModel } from "../../src/publish/public-model.ts";
import { MEASURES } from "../../src/rules/measures.ts";
import type { RuleSet } from "../../src/rules/rule-set.ts";
import { type Estimate, SIGNIFICANCE } from "../../src/statistics/normal.ts";
import { DAYS_A_YEAR } from "../../src/support/duration.ts";
import { SMALLEST_GROUP } from "../../src/support/small-counts.ts";
import { counted } from "../../src/support/wording.ts";
import type { Explorer } from "../shell/explorer.ts";
import { capitalised, formatShare } from "./format.ts";

/** Two diseases, of which one follows the other or which are recorded together. */
export interface Association {
  key: string;
  from: PublicDisease;
  to: PublicDisease;
  /** A link's adjusted risk ratio, or a pair's crude odds ratio. */
  ratio: Estimate;
  count: number;
  qValue: number;
  kind: Kind;
  /** Absent for a pair, which has no direction. */
  link?: PublicLink;
}

export function associationOfLink({ diseaseOf }: Explorer, link: PublicLink): Association {
  return {
    key: JSON.stringify([link.from, link.to, link.onset]),
    from: diseaseOf.get(link.from) as PublicDisease,
    to: diseaseOf.get(link.to) as PublicDisease,
    ratio: { value: link.riskRatio, low: link.riskRatioLow, high: link.riskRatioHigh },
    count: link.count,
    qValue: link.qValue,
    kind: link.kind,
    link,
  };
}

export function oddsRatioOf(rules: RuleSet, rule: number): Estimate {
  const { odds_ratio, odds_ratio_low, odds_ratio_high } = MEASURES;
  return { value: odds_ratio(rules, rule), low: odds_ratio_low(rules, rule), high: odds_ratio_high(rules, rule) };
}

/** The pairs of the wanted diseases that rules show together more often than by chance, each once, strongest first. */
export function pairsOf(
  { rules, diseases, coding }: PublicModel,
  isWanted: (a: number, b: number) => boolean,
): Association[] {
  const { starts, items, counts } = rules;
  const kinds = new KindFinder({ codes: rules.codes, coding });
  const pairs = new Map<string, Association>();
  for (let rule = 0; rule < counts.length; rule++) {
    if (starts[rule + 1] - starts[rule] !== 2) continue;
    const first = Math.min(items[starts[rule]], items[starts[rule] + 1]);
    const second = Math.max(items[starts[rule]], items[starts[rule] + 1]);
    if (!isWanted(first, second)) continue;
    const [key, ratio, qValue] = [`${first} ${second}`, oddsRatioOf(rules, rule), MEASURES.q_value(rules, rule)];
    if (ratio.low > 1 && qValue < SIGNIFICANCE) {
      pairs.set(key, {
        key,
        from: diseases[first],
        to: diseases[second],
        ratio,
        count: counts[rule],
        qValue,
        kind: KINDS[Math.max(kinds.between(first, second), kinds.between(second, first))],
      });
    }
  }
  return [...pairs.values()].sort((a, b) => b.ratio.low - a.ratio.low);
}

/** The same associations, led by `count` varied clinical ones. */
export function clinicalFirst(ranked: Association[], count: number, { coding }: PublicModel): Association[] {
  const asLinks = ranked.map((each) => ({
    from: each.from.code,
    to: each.to.code,
    count: each.count,
    established: true,
    each,
  }));
  return [...new Set([...leadingLinks(asLinks, count, coding).map(({ each }) => each), ...ranked])];
}

export const KIND_REMARKS: Record<Kind, string> = {
  clinical: "",
  coding: "Coders are told to write these together",
  same: "One disease under two codes",
  context: "Holds a status, a cause or routine care",
};

function describeOnset({ onset, medianDays, medianVisits = 1 }: PublicLink): string {
  if (onset === "same-stay") return "in the same stay";
  if (medianDays === undefined) return `after ${counted(medianVisits, "visit")}`;
  const years = medianDays / DAYS_A_YEAR;
  if (years < 1 / 6) return `after ${counted(Math.round(medianDays), "day")}`;
  return `after ${years < 2 ? `${Math.round(12 * years)} months` : `${years.toFixed(1)} years`}`;
}

/** The patients behind an association, in a line. */
export function describeEvidence({ count, link, kind }: Association, basket: string): string {
  const remark = KIND_REMARKS[kind] && `. ${KIND_REMARKS[kind]}`;
  if (!link) return `${counted(count, basket)} with both${remark}`;
  const order = link.direction === "reverse" ? "; more often the other way round" : "";
  const shareOf = (risk: Maskable): string => (risk === null ? `under ${SMALLEST_GROUP} cases` : formatShare(risk));
  const without = link.baselineRisk === undefined ? "" : `, against ${shareOf(link.baselineRisk)} without it`;
  const risk =
    link.risk === undefined ? "" : `${capitalised(shareOf(link.risk))} ${describeRiskPeriod(link)}${without}. `;
  const contact = link.contactCouldExplain ? ". More contact alone could explain this" : "";
  return `${risk}${counted(count, "case")} in all, ${describeOnset(link)}${order}${contact}${remark}`;
}
