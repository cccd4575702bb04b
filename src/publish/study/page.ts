import { raw } from "hono/html";
import { lastCommonDay } from "../../study/incidence.ts";
import { type Characteristic, type Design, type OutcomeResult, SIDES, type Study } from "../../study/study.ts";
import {
  describeMethods,
  describeStanding,
  formatFigure,
  formatRatio,
  inSentence,
  NOT_A_CAUSE,
} from "../../study/wording.ts";
import { describePeriod } from "../../support/duration.ts";
import { SMALLEST_GROUP } from "../../support/small-counts.ts";
import { ROUNDING_NOTE } from "../public-model.ts";
import { controlsFigure, flowFigure, incidenceFigure, ratiosFigure, SIDE_NAMES } from "./figures.ts";
import { publishOutcome } from "./gate.ts";
import { formatCount, type Markup, markup, WITHHELD } from "./markup.ts";

const STYLE = `
body { font: 16px/1.5 Georgia, "Times New Roman", serif; color: #111; max-width: 46rem; margin: 2rem auto; padding: 0 1rem; }
h1, h2, h3, table, figcaption, .note { font-family: Helvetica, Arial, sans-serif; }
h1 { font-size: 1.5rem; line-height: 1.25; } h2 { font-size: 1.2rem; margin-top: 2.5rem; } h3 { font-size: 1rem; margin: 0; }
figure { margin: 2rem 0; } svg { max-width: 100%; height: auto; } figcaption, caption, .note { font-size: 0.85rem; }
.scroller { overflow-x: auto; margin: 2rem 0; }
table { border-collapse: collapse; width: 100%; font-size: 0.85rem; border-bottom: 1px solid; }
caption { text-align: left; padding-bottom: 0.5rem; } thead { border-top: 1px solid; border-bottom: 1px solid; }
th, td { padding: 0.25rem 0.5rem; text-align: right; } td { white-space: nowrap; } th:first-child { text-align: left; } tbody th { font-weight: normal; }
.doubts { border-left: 4px solid #b2182b; padding: 0.5rem 1rem; background: #fbf3f3; } .doubts ul { margin: 0.25rem 0; padding-left: 1.2rem; }
@page { margin: 18mm; }
@media print { body { margin: 0; font-size: 11pt; } a[download] { display: none; } figure, .scroller, .doubts { break-inside: avoid; } h2 { break-after: avoid; } }`;

const percent = (share: number): string => (Number.isNaN(share) ? WITHHELD : `${(100 * share).toFixed(1)}%`);
const orWithheld = (value: number, format: (value: number) => string): string =>
  Number.isNaN(value) ? WITHHELD : format(value);

/** Numbers the tables and figures of one page. */
class Exhibits {
  #tables = 0;
  #figures = 0;

  table(caption: string, [head, ...rows]: string[][], note: string): Markup {
    return markup`<div class="scroller" tabindex="0"><table><caption><b>Table ${++this.#tables}.</b> ${caption}</caption>
<thead><tr>${head.map((cell) => markup`<th scope="col">${cell}</th>`)}</tr></thead>
<tbody>${rows.map(([name, ...cells]) => markup`<tr><th scope="row">${name}</th>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>`)}</tbody>
</table><p class="note">${note}</p></div>`;
  }

  figure(drawing: Markup, caption: string): Markup {
    const number = ++this.#figures;
    const address = `data:image/svg+xml;base64,${Buffer.from(String(drawing)).toString("base64")}`;
    return markup`<figure>${drawing}<figcaption><b>Figure ${number}.</b> ${caption} <a download="figure-${number}.svg" href="${address}">Save as SVG</a></figcaption></figure>`;
  }
}

function characteristicRow({
  name,
  mean,
  deviation,
  counts,
  standardisedDifference,
  isAdjusted,
}: Characteristic): string[] {
  const cells = SIDES.map((side) => {
    if (!counts) return orWithheld(mean[side], (value) => `${value.toFixed(1)} (${deviation[side].toFixed(1)})`);
    return Number.isNaN(mean[side])
      ? formatCount(mean[side])
      : `${formatCount(counts[side].entries)} (${percent(mean[side])})`;
  });
  const difference = orWithheld(standardisedDifference, (value) =>
    value
      .toFixed(2)
      .replace(/^-(?=0\.00)/, "")
      .replace("-", "−"),
  );
  return [`${name}${isAdjusted ? "*" : ""}`, ...cells, difference];
}

function resultRows(
  { sides, cumulativeIncidence: curves, crudeHazardRatio, hazardRatio }: OutcomeResult,
  riskDays: number,
): string[][] {
  const row = (name: string, cell: (side: (typeof SIDES)[number]) => string): string[] => [name, ...SIDES.map(cell)];
  return [
    row("", (side) => SIDE_NAMES[side]),
    row("Entered", (side) => formatCount(sides[side].size.entries)),
    row("Events", (side) => formatCount(sides[side].events.entries)),
    row("Person-years", (side) => orWithheld(sides[side].personYears, (years) => formatCount(Math.round(years)))),
    row("Events per 1,000 person-years", (side) => orWithheld(sides[side].rate, formatFigure)),
    row(`Cumulative incidence at ${describePeriod(riskDays)}`, (side) =>
      percent(curves[side].find(({ days }) => days === riskDays)?.risk ?? Number.NaN),
    ),
    ["Crude hazard ratio (95% CI)", formatRatio(crudeHazardRatio, WITHHELD), "Reference"],
    ["Adjusted hazard ratio (95% CI)", formatRatio(hazardRatio, WITHHELD), "Reference"],
  ];
}

function section(result: OutcomeResult, design: Design, exhibits: Exhibits, isExact: boolean): Markup {
  const { label, hazardRatio, sides, doubts, controls, cumulativeIncidence: curves } = result;
  const riskDays = lastCommonDay(curves, design.withinDays);
  const lack = isExact
    ? "could not be estimated"
    : `is withheld, since fewer than ${SMALLEST_GROUP} patients on a side had the outcome, or it could not be estimated`;
  const finding = Number.isNaN(hazardRatio.estimate)
    ? `The ratio ${lack}. That does not show that there is no association.`
    : `The adjusted hazard ratio is ${formatRatio(hazardRatio).replace("(", "(95% CI ")}, among ${formatCount(sides.exposed.size.entries)} exposed patients and their comparators.`;
  const sizes = SIDES.map((side) => `${SIDE_NAMES[side]} (n = ${formatCount(sides[side].size.entries)})`);
  const weighted =
    "The comparators' shares, means, rates and risks are weighted, so that each matched set counts once.";
  return markup`<section><h2>${label}</h2>
<p>${finding} ${describeStanding(result)}</p>
${doubts.length > 0 && markup`<div class="doubts"><h3>What makes this doubtful</h3><ul>${doubts.map((doubt) => markup`<li>${doubt}</li>`)}</ul></div>`}
${exhibits.figure(flowFigure(result), "Flow of patients. Each is left out for the first reason that applies.")}
${exhibits.table(
  "Characteristics at entry, as mean (SD) or number (%).",
  [["", ...sizes, "Standardised difference"], ...result.characteristics.map(characteristicRow)],
  `* In the adjusted model. ${weighted}`,
)}
${exhibits.table(`Rates and risk of ${inSentence(label)}.`, resultRows(result, riskDays), weighted)}
${exhibits.figure(
  incidenceFigure(result, design),
  `Cumulative incidence of ${inSentence(label)}${result.isDeath || !design.followUp.endedBy.includes("death") ? "" : ", with death as a competing event"}.${isExact ? "" : ` The curves join estimates at even steps, from ${SMALLEST_GROUP} events on.`}`,
)}
${exhibits.figure(ratiosFigure(result), "Hazard ratios, over all, by time since entry and in subgroups. All but the crude one are adjusted.")}
${
  controls.outcomes.length > 0 &&
  exhibits.figure(
    controlsFigure(result),
    `The result beside outcomes that the exposure should not affect, in the same matched patients.${controls.bias ? " The band is where bias alone would put 95% of such ratios." : ""}`,
  )
}</section>`;
}

/** A study as one page that holds no script and may load nothing. Only the app, for its own user, skips the publishing gate. */
export function renderStudy({ design, outcomes }: Study, { isExact = false } = {}): string {
  const results = isExact ? outcomes : outcomes.map((outcome) => publishOutcome(outcome, design));
  const privacy = isExact
    ? "These figures are exact, and can reveal a patient."
    : `${ROUNDING_NOTE} What rests on fewer than ${SMALLEST_GROUP} patients is withheld.`;
  const exhibits = new Exhibits();
  const title = `${results.length > 1 ? "Outcomes" : results[0].label} after ${inSentence(design.exposureLabel)}: a matched cohort study`;
  return String(markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>${raw(STYLE)}</style>
</head>
<body>
<main>
<h1>${title}</h1>
<p class="note">${NOT_A_CAUSE} ${privacy}</p>
${results.map((result) => section(result, design, exhibits, isExact))}
<h2>Methods</h2>
<p>${describeMethods(design, results)}</p>
</main>
</body>
</html>
`);
}
