import { describeFollowUp } from "../../cohort/follow-up-summary.ts";
import { tableOf } from "../../output/table.ts";
import { percent, renderTable } from "../../output/text.ts";
import { lastCommonDay } from "../../study/incidence.ts";
import { type Design, type OutcomeResult, SIDES, type Study } from "../../study/study.ts";
import { describeStanding, formatFigure, formatP, formatRatio, inSentence, NOT_A_CAUSE } from "../../study/wording.ts";
import { describePeriod } from "../../support/duration.ts";
import { listed, withCommas } from "../../support/wording.ts";

function ratioLines({
  hazardRatio,
  crudeHazardRatio,
  proportionalHazards: periods,
  subgroups,
}: OutcomeResult): string[][] {
  const difference = (p: number, isLast: boolean): string =>
    isLast && !Number.isNaN(p) ? `${formatP(p)} for a difference` : "";
  return [
    ["Adjusted", formatRatio(hazardRatio), ""],
    ["Crude", formatRatio(crudeHazardRatio), ""],
    ...(periods
      ? [
          [`Up to day ${withCommas(periods.splitDays)}`, formatRatio(periods.early.hazardRatio), ""],
          ["Later", formatRatio(periods.late.hazardRatio), difference(periods.pValue, true)],
        ]
      : []),
    ...subgroups.flatMap(({ by, groups, heterogeneityP }) =>
      groups.map((group, place) => [
        `${by} ${group.label}`,
        formatRatio(group.hazardRatio),
        difference(heterogeneityP, place + 1 === groups.length),
      ]),
    ),
  ];
}

async function outcomeText(result: OutcomeResult, design: Design): Promise<string> {
  const { flow, sides, cumulativeIncidence: curves, doubts, adjustedFor } = result;
  const riskDays = lastCommonDay(curves, design.withinDays);
  const leftOut = flow.leftOut
    .filter(({ patients }) => patients > 0)
    .map(({ reason, patients }) => `${reason.toLowerCase()} (${withCommas(patients)})`);
  const counts = tableOf(SIDES, {
    " ": (side) => side,
    Entered: (side) => sides[side].size.entries,
    Events: (side) => sides[side].events.entries,
    "Person-years": (side) => Math.round(sides[side].personYears),
    "Rate per 1,000": (side) => formatFigure(sides[side].rate),
    [`Risk at ${describePeriod(riskDays)}`]: (side) =>
      percent(curves[side].find(({ days }) => days === riskDays)?.risk ?? Number.NaN),
  });
  const ratios = tableOf(ratioLines(result), {
    " ": ([name]) => name,
    "Hazard ratio (95% CI)": ([, ratio]) => ratio,
    "  ": ([, , test]) => test,
  });
  return [
    `${result.label} after ${inSentence(design.exposureLabel)}`,
    `Of ${withCommas(flow.patients)} patients, ${withCommas(flow.exposed)} had the exposure.${leftOut.length > 0 ? ` Left out: ${leftOut.join(", ")}.` : ""}`,
    await renderTable(counts),
    await renderTable(ratios),
    [
      adjustedFor.length > 0 && `The adjusted model holds equal: ${listed(adjustedFor.map(inSentence))}.`,
      describeStanding(result),
    ]
      .filter(Boolean)
      .join("\n"),
    doubts.length > 0
      ? ["What makes this doubtful:", ...doubts.map((doubt) => `- ${doubt}`)].join("\n")
      : "The checks of balance, numbers and bias raise no doubt.",
  ]
    .filter(Boolean)
    .join("\n\n");
}

export async function studyText({ design, outcomes }: Study): Promise<string> {
  const sections = [];
  for (const outcome of outcomes) sections.push(await outcomeText(outcome, design));
  return [
    ...sections,
    `${describeFollowUp(design.followUp)}\n${NOT_A_CAUSE}\nFor Table 1, the figures and the methods, add -o study.html.`,
  ].join("\n\n");
}
