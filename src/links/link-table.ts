import { type Table, tableOf } from "../output/table.ts";
import type { Link, Trajectory } from "./link.ts";

/** Names by printed code. */
export type Names = Readonly<Record<string, string>>;

/** Four columns for each subgroup, then the test of their difference. Every link has the same subgroups. */
function subgroupColumns([first]: readonly Link[]): Record<string, (link: Link) => number | undefined> {
  if (!first?.subgroups) return {};
  const figures = { count: "count", risk_ratio: "value", risk_ratio_low: "low", risk_ratio_high: "high" } as const;
  const columns = first.subgroups.flatMap(({ label }, group) =>
    Object.entries(figures).map(([name, key]) => [`${name}_${label}`, (link: Link) => link.subgroups?.[group][key]]),
  );
  return { ...Object.fromEntries(columns), heterogeneity_p: (link) => link.heterogeneityP };
}

export function linkTable(links: readonly Link[], names: Names): Table {
  return tableOf(links, {
    from: (link) => link.from,
    to: (link) => link.to,
    count: (link) => link.count,
    risk_ratio: (link) => link.riskRatio,
    risk_ratio_low: (link) => link.riskRatioLow,
    risk_ratio_high: (link) => link.riskRatioHigh,
    q_value: (link) => link.qValue,
    p_value: (link) => link.pValue,
    crude_risk_ratio: (link) => link.crudeRiskRatio,
    exposed: (link) => link.exposed,
    absolute_risk: (link) => link.risk,
    median_days: (link) => link.medianDays,
    median_visits: (link) => link.medianVisits,
    reverse_count: (link) => link.reverseCount,
    direction: (link) => link.direction,
    direction_p: (link) => link.directionP,
    onset: (link) => link.onset,
    established: (link) => String(link.established),
    from_name: (link) => names[link.from],
    to_name: (link) => names[link.to],
    measure: (link) => link.measure,
    baseline_risk: (link) => link.baselineRisk,
    risk_days: (link) => link.riskDays,
    person_years: (link) => link.personYears,
    contact_could_explain: (link) => String(link.contactCouldExplain),
    kind: (link) => link.kind,
    ...subgroupColumns(links),
  });
}

export function trajectoryTable(trajectories: readonly Trajectory[], names: Names): Table {
  return tableOf(trajectories, {
    from: ({ codes }) => codes[0],
    via: ({ codes }) => codes[1],
    to: ({ codes }) => codes[2],
    count: ({ count }) => count,
    first_link_count: ({ firstLinkCount }) => firstLinkCount,
    first_risk_ratio: ({ riskRatios }) => riskRatios[0],
    second_risk_ratio: ({ riskRatios }) => riskRatios[1],
    from_name: ({ codes }) => names[codes[0]],
    via_name: ({ codes }) => names[codes[1]],
    to_name: ({ codes }) => names[codes[2]],
  });
}
