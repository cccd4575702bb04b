import type { LinksResult } from "../../api/links.ts";
import type { Link, Trajectory } from "../../links/link.ts";
import { CONTACT_CAUTION, describeRiskPeriod, RATIO_NAMES } from "../../links/wording.ts";
import { tableOf } from "../../output/table.ts";
import { percent, readableNumber, renderTable } from "../../output/text.ts";
import { DAYS_A_YEAR } from "../../support/duration.ts";
import { counted } from "../../support/wording.ts";

const CAUTION = "A link is an association in time, not proof of a cause.";
const FIRST: Record<Link["direction"], string> = { forward: "A", reverse: "B", unclear: "?" };
/** On a narrower screen the interval goes below its ratio, and the direction is left to the files. */
const WIDE_SCREEN = 100;

function labelled(code: string, { names }: LinksResult): string {
  return names[code] && names[code] !== code ? `${code} ${names[code]}` : code;
}

function ratio(value: number): string {
  return value < 10 ? value.toFixed(1) : readableNumber(Math.round(value));
}

function timeToOnset({ medianDays, medianVisits }: Link): string {
  if (medianVisits === undefined) return "in stay";
  if (medianDays === undefined) return counted(medianVisits, "visit");
  return medianDays < DAYS_A_YEAR
    ? counted(Math.round(medianDays), "day")
    : `${(medianDays / DAYS_A_YEAR).toFixed(1)} years`;
}

function adjustedRatio({ riskRatio, riskRatioLow, riskRatioHigh }: Link, gap: string): string {
  return Number.isNaN(riskRatio) ? "" : `${ratio(riskRatio)}×${gap}(${ratio(riskRatioLow)}-${ratio(riskRatioHigh)})`;
}

function subgroupColumns({ subgroups }: Link): Record<string, (link: Link) => string | number | undefined> {
  if (!subgroups) return {};
  const columns = subgroups.map(({ label }, group) => [
    `Ratio,\n${label}`,
    (link: Link) => (link.subgroups?.[group].value ? `${ratio(link.subgroups[group].value)}×` : ""),
  ]);
  return { ...Object.fromEntries(columns), "p for\ndifference": (link) => link.heterogeneityP };
}

function legendOf(link: Link, isOneOfTwo: boolean): string {
  const rows = !isOneOfTwo ? "The" : link.onset === "same-stay" ? "For onsets in a stay, the" : "For later onsets, the";
  const start = link.measure === "rate" ? " of A's first record" : "";
  return `${rows} risks are of B ${describeRiskPeriod(link)}${start}; the ${RATIO_NAMES[link.measure]} compares with similar patients without A.`;
}

function howToGetAll(shown: number, total: number): string {
  return shown < total ? "\nFor all of them add -o FILE.csv; for more here, --show N." : "";
}

export async function linksText(result: LinksResult): Promise<string> {
  const { links: shown, tested, total, established } = result;
  if (tested === 0) return "No pair has enough cases to be tested. Links take thousands of patients; see --min-count.";
  if (total === 0) return `No link is established among the ${counted(tested, "pair")} tested. --all lists them.`;
  const isNarrow = process.stdout.columns < WIDE_SCREEN;
  const table = tableOf(shown, {
    "With A": (link) => labelled(link.from, result),
    "⇒ new B": (link) => labelled(link.to, result),
    Cases: (link) => link.count,
    "Risk\nwith A": (link) => (link.risk === undefined ? "" : percent(link.risk)),
    "Risk\nwithout": (link) => (link.baselineRisk === undefined ? "" : percent(link.baselineRisk)),
    "Adjusted\n(95% CI)": (link) => adjustedRatio(link, isNarrow ? "\n" : " ") + (link.contactCouldExplain ? " †" : ""),
    ...subgroupColumns(shown[0]),
    ...(established < total && { q: (link) => link.qValue, Link: (link) => (link.established ? "yes" : "no") }),
    ...(shown.some(({ kind }) => kind !== "clinical") && { Kind: (link) => link.kind }),
    "Median\nonset": timeToOnset,
    ...(!isNarrow && { "Comes\nfirst": (link) => FIRST[link.direction] }),
  });
  const part =
    shown.length < total ? `; these are ${shown.length} strong and varied ones, clinical findings first` : "";
  return [
    await renderTable(table),
    "",
    `${counted(established, "established link")} among ${counted(tested, "pair")} tested${part}.${howToGetAll(shown.length, total)}`,
    ...new Set(
      shown.map((link) =>
        legendOf(
          link,
          shown.some(({ onset }) => onset !== link.onset),
        ),
      ),
    ),
    ...(shown.some((link) => link.contactCouldExplain) ? [`† ${CONTACT_CAUTION}`] : []),
    CAUTION,
  ].join("\n");
}

export async function trajectoriesText(trajectories: Trajectory[], result: LinksResult, show: number): Promise<string> {
  if (trajectories.length === 0) return "No chain of two established links was followed by enough patients.";
  const table = tableOf(trajectories.slice(0, show), {
    A: ({ codes }) => labelled(codes[0], result),
    "⇒ B": ({ codes }) => labelled(codes[1], result),
    "⇒ C": ({ codes }) => labelled(codes[2], result),
    Patients: ({ count }) => count,
    "Of those\nA ⇒ B": ({ count, firstLinkCount }) => percent(count / firstLinkCount),
    "Adjusted\nratios": ({ riskRatios }) => riskRatios.map(ratio).join(", "),
  });
  const summary = `${counted(trajectories.length, "trajectory", "trajectories")}, the most travelled first.`;
  return [await renderTable(table), "", summary + howToGetAll(show, trajectories.length), CAUTION].join("\n");
}
