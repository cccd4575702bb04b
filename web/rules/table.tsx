import { type ReactNode, useEffect, useRef } from "react";
import { KINDS, KindFinder } from "../../src/codes/kinds.ts";
import type { PublicModel } from "../../src/publish/public-model.ts";
import { kindsOfRules } from "../../src/rules/kinds.ts";
import { MEASURES } from "../../src/rules/measures.ts";
import { antecedentOf, consequentOf, type RuleSet, selectRules } from "../../src/rules/rule-set.ts";
import { SIGNIFICANCE } from "../../src/statistics/normal.ts";
import { counted, withCommas } from "../../src/support/wording.ts";
import { KIND_REMARKS, oddsRatioOf } from "../parts/associations.ts";
import { Button } from "../parts/controls.tsx";
import { ChapterDot, DiseaseLink } from "../parts/disease-name.tsx";
import { capitalised, formatInterval, formatRatio, formatShare, titleOf } from "../parts/format.ts";
import { useAddress } from "../shell/address.ts";
import { useExplorer } from "../shell/explorer.ts";
import { SORTS, type Sort } from "./query.ts";

interface Column {
  sort: Sort;
  heading: string;
  figure(rules: RuleSet, rule: number): string;
  detail?(rules: RuleSet, rule: number): string;
}

function columnsFor({ rules, ruleOptions }: PublicModel): Column[] {
  const columns: Column[] = [
    {
      sort: "count",
      heading: `${capitalised(ruleOptions.basket)}s`,
      figure: ({ counts }, rule) => withCommas(counts[rule]),
      detail: ({ antecedentCounts }, rule) => `of ${withCommas(antecedentCounts[rule])}`,
    },
    { sort: "confidence", heading: "Confidence", figure: (...rule) => formatShare(MEASURES.confidence(...rule)) },
    {
      sort: "lift",
      heading: "Lift",
      figure: (...rule) => `${formatRatio(MEASURES.lift(...rule))}×`,
      detail: (...rule) => (MEASURES.q_value(...rule) < SIGNIFICANCE ? "" : "may be chance"),
    },
    {
      sort: "odds_ratio",
      heading: "Odds ratio",
      figure: (...rule) => formatRatio(MEASURES.odds_ratio(...rule)),
      detail: (...rule) => formatInterval(oddsRatioOf(...rule)),
    },
    { sort: "phi", heading: "Correlation", figure: (...rule) => (MEASURES.phi(...rule) || 0).toFixed(2) },
    {
      sort: "weighted_support",
      heading: "Weighted support",
      figure: (...rule) => formatShare(MEASURES.weighted_support(...rule)),
    },
  ];
  return rules.weights ? columns : columns.filter(({ sort }) => sort !== "weighted_support");
}

export function describeRule({ rules, diseases, ruleOptions }: PublicModel, rule: number): string {
  const [left, right] = [antecedentOf, consequentOf].map((sideOf) =>
    Array.from(sideOf(rules, rule), (item) => `“${titleOf(diseases[item])}”`).join(" and "),
  );
  const [share, usual] = [MEASURES.confidence(rules, rule), rules.consequentCounts[rule] / rules.basketCount];
  return (
    `Of ${counted(rules.antecedentCounts[rule], ruleOptions.basket)} with ${left}, ${withCommas(rules.counts[rule])} ` +
    `(${formatShare(share)}) also had ${right}, against ${formatShare(usual)} of all.`
  );
}

function Side({ items, heading, remark }: { items: Int32Array; heading: string; remark?: string }): ReactNode {
  const { diseases } = useExplorer().model;
  return (
    <td className="side" data-heading={heading}>
      {Array.from(items, (item) => (
        <div key={item}>
          <ChapterDot chapter={diseases[item].chapter} />
          <DiseaseLink disease={diseases[item]} />
        </div>
      ))}
      {remark && <small>{remark}</small>}
    </td>
  );
}

interface TableProps {
  shown: Int32Array;
  sort?: Sort;
  ascending?: boolean;
  /** The rule of a dot that was followed here. It is a new object each time, so that the row takes the focus again. */
  followed?: { rule: number };
}

export function RuleTable({ shown, sort, ascending, followed }: TableProps): ReactNode {
  const followedRow = useRef<HTMLTableRowElement>(null);
  useEffect(() => followed && followedRow.current?.focus(), [followed]);
  const { model } = useExplorer();
  const { change } = useAddress();
  const columns = columnsFor(model);
  const kinds = kindsOfRules(
    selectRules(model.rules, shown),
    new KindFinder({ codes: model.rules.codes, coding: model.coding }),
  );
  const direction = ascending ? "ascending" : "descending";
  return (
    <table className="rules">
      <thead>
        <tr>
          <th className="side">With</th>
          <th className="side">Also had</th>
          {columns.map(({ sort: own, heading }) => (
            <th key={own} aria-sort={own === sort ? direction : undefined} title={SORTS[own]}>
              <Button
                onClick={() => change({ sort: own, order: own === sort && !ascending ? "ascending" : "", page: "" })}
              >
                {heading}
              </Button>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {[...shown.entries()].map(([row, rule]) => (
          <tr key={row} {...(rule === followed?.rule && { ref: followedRow, tabIndex: -1, className: "followed" })}>
            <Side heading="With" items={antecedentOf(model.rules, rule)} />
            <Side heading="Also had" items={consequentOf(model.rules, rule)} remark={KIND_REMARKS[KINDS[kinds[row]]]} />
            {columns.map(({ heading, figure, detail }) => (
              <td key={heading} data-heading={heading}>
                {figure(model.rules, rule)} <small>{detail?.(model.rules, rule)}</small>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
