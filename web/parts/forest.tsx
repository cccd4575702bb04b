import { type ReactNode, use } from "react";
import { withCommas } from "../../src/support/wording.ts";
import { AdditionsContext, useExplorer } from "../shell/explorer.ts";
import { useKept } from "../shell/kept.ts";
import { type Association, describeEvidence } from "./associations.ts";
import { spanning } from "./bars.tsx";
import { Button } from "./controls.tsx";
import { formatInterval, formatRatio } from "./format.ts";

const FIRST_ROWS = 6;
const MORE_ROWS = 50;
const MOST_TICKS = 5;
const TICK_PATTERNS = [[1, 2, 5], [1, 3], [1]];

/** Round ratios from 1 to the first that is at least `most`. */
function ticksUpTo(most: number): number[] {
  const powers = Array.from({ length: Math.floor(Math.log10(most)) + 2 }, (_, power) => 10 ** power);
  const choices = TICK_PATTERNS.map((pattern) => {
    const ticks = powers.flatMap((power) => pattern.map((factor) => factor * power));
    return ticks.slice(0, ticks.findIndex((tick) => tick >= most) + 1);
  });
  return choices.find((ticks) => ticks.length <= MOST_TICKS) ?? choices[choices.length - 1];
}

export const endOfScale = (associations: readonly Association[]): number =>
  associations.reduce((most, { ratio }) => Math.max(most, ratio.high), 2);

interface ForestProps {
  /** At least one, all of one kind, and all above 1. */
  associations: readonly Association[];
  labelOf(association: Association): ReactNode;
  /** Under which its length is remembered. */
  name: string;
  /** The end of a scale that it shares with others. */
  most?: number;
}

/** Each ratio with its 95% interval, on a logarithmic scale. */
export function Forest({ associations, labelOf, name, most }: ForestProps): ReactNode {
  const { basket } = useExplorer().model.ruleOptions;
  const [limit, setLimit] = useKept(`rows of ${name}`, FIRST_ROWS);
  const { besideLink } = use(AdditionsContext);
  const shown = associations.slice(0, limit);
  const rest = associations.length - shown.length;
  const ticks = ticksUpTo(most ?? endOfScale(shown));
  const place = (ratio: number): number => Math.log(ratio) / Math.log(ticks[ticks.length - 1]);
  return (
    <div className="forest">
      <div className="forest-head">
        <span />
        <span className="track" aria-hidden>
          {ticks.map((tick) => (
            <span key={tick} className="tick" style={spanning(place(tick))}>
              {tick < 1000 ? tick : `${tick / 1000}k`}
            </span>
          ))}
        </span>
        <span>{shown[0].link ? "Adjusted" : "Odds"} ratio (95% CI)</span>
      </div>
      <ul>
        {shown.map((association) => (
          <li key={association.key}>
            <span>
              {labelOf(association)}
              <small className="evidence">{describeEvidence(association, basket)}</small>
              {association.link && besideLink?.(association.link)}
            </span>
            <span className="track" aria-hidden>
              {ticks.map((tick) => (
                <i key={tick} className="gridline" style={spanning(place(tick))} />
              ))}
              <i className="whisker" style={spanning(place(association.ratio.low), place(association.ratio.high))} />
              <i className="point" style={spanning(place(association.ratio.value))} />
            </span>
            <span>
              <b>{formatRatio(association.ratio.value)}×</b>{" "}
              <small className="interval">{formatInterval(association.ratio)}</small>
            </span>
          </li>
        ))}
      </ul>
      {rest > 0 && (
        <Button kind="quiet" onClick={() => setLimit(limit + MORE_ROWS)}>
          {rest > MORE_ROWS ? `Show ${MORE_ROWS} of the other ${withCommas(rest)}` : `Show ${rest} more`}
        </Button>
      )}
    </div>
  );
}
