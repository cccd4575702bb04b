import { daysShown } from "../../study/incidence.ts";
import { type Comparison, type Design, type OutcomeResult, type Ratio, SIDES } from "../../study/study.ts";
import { formatP, formatRatio } from "../../study/wording.ts";
import { DAYS_A_YEAR, describePeriod } from "../../support/duration.ts";
import { COLOURS, formatCount, line, type Markup, markup, shortened, svg, text, WIDTH, WITHHELD } from "./markup.ts";

export const SIDE_NAMES = { exposed: "Exposed", comparators: "Comparators" };
const DASHES = { exposed: "none", comparators: "6 3" };
const LINE_HEIGHT = 17;
const ROW_HEIGHT = 21;

function box(x: number, y: number, width: number, lines: string[]): Markup {
  const texts = lines.map((each, row) => text(x + 10, y + 19 + row * LINE_HEIGHT, each, { isBold: row === 0 }));
  return markup`<rect x="${x}" y="${y}" width="${width}" height="${boxHeight(lines.length)}" fill="none" stroke="${COLOURS.ink}"/>${texts}`;
}

const boxHeight = (lines: number): number => 12 + lines * LINE_HEIGHT;

function arrow([x, y]: [number, number], [toX, toY]: [number, number]): Markup {
  const head =
    x === toX ? `${toX - 4},${toY - 7} ${toX + 4},${toY - 7}` : `${toX - 7},${toY - 4} ${toX - 7},${toY + 4}`;
  return markup`${line([
    [x, y],
    [toX, toY],
  ])}<polygon points="${toX},${toY} ${head}" fill="${COLOURS.ink}"/>`;
}

export function flowFigure({ flow, sides, isDeath }: OutcomeResult): Markup {
  const [left, right, width, stem] = [10, 370, 300, 160];
  const leftOut = ["Left out", ...flow.leftOut.map(({ reason, patients }) => `${reason}: ${formatCount(patients)}`)];
  const analysed = SIDES.map((side) => [
    side === "exposed"
      ? `${formatCount(sides.exposed.size.entries)} exposed patients analysed`
      : `${formatCount(sides.comparators.size.entries)} matched comparators`,
    ...(side === "comparators" ? [`${formatCount(sides.comparators.size.patients)} distinct patients`] : []),
    `${formatCount(sides[side].events.entries)} had the outcome`,
    ...(isDeath ? [] : [`${formatCount(sides[side].deaths.entries)} died without it`]),
  ]);
  const [second, third] = [68, 112];
  const last = third + boxHeight(leftOut.length) + 18;
  return svg("Flow of patients", last + boxHeight(analysed[1].length) + 10, [
    box(left, 10, width, [`${formatCount(flow.patients)} patients in the records`]),
    arrow([stem, 10 + boxHeight(1)], [stem, second]),
    box(left, second, width, [`${formatCount(flow.exposed)} with a record of the exposure`]),
    arrow([stem, second + boxHeight(1)], [stem, last]),
    arrow([stem, third + boxHeight(leftOut.length) / 2], [right, third + boxHeight(leftOut.length) / 2]),
    box(right, third, width, leftOut),
    box(left, last, width, analysed[0]),
    line(
      [
        [left + width, last + 15],
        [right, last + 15],
      ],
      { dashes: "3 3" },
    ),
    box(right, last, width, analysed[1]),
  ]);
}

/** A round step that parts 0 to `most` in at most six. */
function stepFor(most: number): number {
  const power = 10 ** Math.floor(Math.log10(most / 6));
  return power * ([1, 2, 5, 10].find((factor) => most / (factor * power) <= 6) ?? 10);
}

export function incidenceFigure({ cumulativeIncidence: curves }: OutcomeResult, { withinDays }: Design): Markup {
  const [left, right, top, bottom] = [120, WIDTH - 30, 16, 280];
  const { ticks } = daysShown(withinDays);
  const highest = Math.max(0.001, ...SIDES.flatMap((side) => curves[side].map(({ risk }) => risk || 0)));
  const step = stepFor(highest);
  const levels = Array.from({ length: Math.ceil(highest / step) + 1 }, (_, level) => level * step);
  const x = (days: number): number => left + ((right - left) * days) / withinDays;
  const y = (risk: number): number => bottom - ((bottom - top) * risk) / levels[levels.length - 1];
  const [unit, unitDays] =
    ticks[1] >= 365 ? ["Years", DAYS_A_YEAR] : ticks[1] > 30 ? ["Months", DAYS_A_YEAR / 12] : ["Days", 1];
  const table = bottom + 66;
  return svg("Cumulative incidence", table + 2 * LINE_HEIGHT + 12, [
    line([
      [left, top],
      [left, bottom],
      [right, bottom],
    ]),
    levels.map((risk) => [
      line([
        [left - 5, y(risk)],
        [left, y(risk)],
      ]),
      text(left - 9, y(risk) + 4, `${Number((100 * risk).toPrecision(3))}`, { anchor: "end" }),
    ]),
    ticks.map((days) => [
      line([
        [x(days), bottom],
        [x(days), bottom + 5],
      ]),
      text(x(days), bottom + 19, `${Math.round(days / unitDays)}`, { anchor: "middle" }),
    ]),
    text((left + right) / 2, bottom + 40, `${unit} since entry`, { anchor: "middle" }),
    markup`<g transform="rotate(-90)">${text(-(top + bottom) / 2, left - 46, "Cumulative incidence (%)", { anchor: "middle" })}</g>`,
    text(4, table, "Number at risk", { isBold: true }),
    SIDES.map((side, row) => {
      const style = { stroke: COLOURS[side], width: 2, dashes: DASHES[side] };
      const [legend, numbers] = [top + 10 + row * LINE_HEIGHT, table + (row + 1) * LINE_HEIGHT];
      const atRisk = (tick: number): number =>
        curves[side].find(({ days }) => days === tick)?.atRisk.entries ?? Number.NaN;
      return [
        line(
          curves[side].filter(({ risk }) => risk >= 0).map(({ days, risk }) => [x(days), y(risk)]),
          style,
        ),
        line(
          [
            [left + 16, legend],
            [left + 46, legend],
          ],
          style,
        ),
        text(left + 54, legend + 4, SIDE_NAMES[side]),
        text(4, numbers, SIDE_NAMES[side]),
        ticks.map((tick) => text(x(tick), numbers, formatCount(atRisk(tick)), { anchor: "middle" })),
      ];
    }),
  ]);
}

type ForestRow = { label: string; isHeading?: boolean; isMain?: boolean } & Partial<Comparison>;

const RATIO_TICKS = [0.01, 0.03, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 50, 200];

/** `band` shades a range of ratios behind the rows. */
function forest(title: string, rows: ForestRow[], band?: Ratio): Markup {
  const [events, left, right, top] = [322, 340, 545, 44];
  const limits = [
    1,
    ...rows.flatMap(({ hazardRatio }) =>
      hazardRatio && hazardRatio.low > 0 ? [hazardRatio.low, hazardRatio.high] : [],
    ),
  ];
  const least = RATIO_TICKS.findLast((tick) => tick < Math.min(...limits)) ?? RATIO_TICKS[0];
  const most = RATIO_TICKS.find((tick) => tick > Math.max(...limits)) ?? RATIO_TICKS[RATIO_TICKS.length - 1];
  const x = (ratio: number): number =>
    left + ((right - left) * Math.log(Math.min(most, Math.max(least, ratio)) / least)) / Math.log(most / least);
  const bottom = top + rows.length * ROW_HEIGHT;
  const ticks = RATIO_TICKS.filter((tick) => tick >= least && tick <= most);
  const end = { anchor: "end", isBold: true } as const;
  return svg(title, bottom + 46, [
    text(events, 14, "Events, exposed", end),
    text(events, 30, "/ comparators", end),
    text(WIDTH - 4, 14, "Hazard ratio", end),
    text(WIDTH - 4, 30, "(95% CI)", end),
    line([
      [4, 38],
      [WIDTH - 4, 38],
    ]),
    band &&
      markup`<rect x="${x(band.low)}" y="${top}" width="${x(band.high) - x(band.low)}" height="${bottom - top}" fill="#e4e4e4"/>`,
    line(
      [
        [x(1), top],
        [x(1), bottom],
      ],
      { stroke: COLOURS.faint, dashes: "3 3" },
    ),
    line([
      [left, bottom],
      [right, bottom],
    ]),
    ticks.map((tick) => [
      line([
        [x(tick), bottom],
        [x(tick), bottom + 5],
      ]),
      (ticks.length < 9 || tick >= 1 || tick === least) && text(x(tick), bottom + 18, `${tick}`, { anchor: "middle" }),
    ]),
    text((left + right) / 2, bottom + 38, "Hazard ratio (log scale)", { anchor: "middle" }),
    rows.map(({ label, isHeading, isMain, hazardRatio: ratio, events: counts }, row) => {
      const y = top + (row + 0.5) * ROW_HEIGHT;
      const name = text(isHeading || isMain ? 4 : 16, y + 4, isHeading ? label : shortened(label, 36), {
        isBold: isHeading || isMain,
      });
      if (!ratio || !counts) return name;
      const fill = isMain ? COLOURS.exposed : COLOURS.ink;
      return [
        name,
        text(events, y + 4, SIDES.map((side) => formatCount(counts[side].entries)).join(" / "), { anchor: "end" }),
        ratio.low > 0 && [
          line(
            [
              [x(ratio.low), y],
              [x(ratio.high), y],
            ],
            { stroke: fill, width: 1.4 },
          ),
          markup`<rect x="${x(ratio.estimate) - 3.5}" y="${y - 3.5}" width="7" height="7" fill="${fill}"/>`,
        ],
        text(
          WIDTH - 4,
          y + 4,
          formatRatio(
            ratio,
            Number.isNaN(counts.exposed.entries + counts.comparators.entries) ? WITHHELD : "not estimable",
          ),
          { anchor: "end", isBold: isMain },
        ),
      ];
    }),
  ]);
}

const heading = (title: string, p: number): ForestRow => ({
  isHeading: true,
  label: Number.isNaN(p) ? title : `${title} (${formatP(p)} for a difference)`,
});
const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

export function ratiosFigure({
  hazardRatio,
  crudeHazardRatio,
  events,
  proportionalHazards: periods,
  subgroups,
}: OutcomeResult): Markup {
  return forest("Hazard ratios", [
    { label: "Adjusted", isMain: true, hazardRatio, events },
    { label: "Crude", hazardRatio: crudeHazardRatio, events },
    ...(periods
      ? [
          heading("Time since entry", periods.pValue),
          { label: `Up to ${describePeriod(periods.splitDays)}`, ...periods.early },
          { label: "Later", ...periods.late },
        ]
      : []),
    ...subgroups.flatMap(({ by, groups, heterogeneityP }) =>
      groups.length > 0
        ? [
            heading(capitalised(by), heterogeneityP),
            ...groups.map((group) => ({ ...group, label: capitalised(group.label) })),
          ]
        : [],
    ),
  ]);
}

export function controlsFigure({ label, hazardRatio, events, controls }: OutcomeResult): Markup {
  const others = controls.outcomes
    .map(({ code, name, ...comparison }) => ({ label: `${code} ${name}`, ...comparison }))
    .sort((a, b) => b.hazardRatio.estimate - a.hazardRatio.estimate);
  const rows = [
    { label, isMain: true, hazardRatio, events },
    { label: "Outcomes that should be unaffected", isHeading: true },
    ...others,
  ];
  return forest("Negative control outcomes", rows, controls.bias);
}
