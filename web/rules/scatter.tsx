import { type ReactNode, useCallback, useState } from "react";
import { MEASURES } from "../../src/rules/measures.ts";
import type { RuleSet } from "../../src/rules/rule-set.ts";
import { formatShare } from "../parts/format.ts";
import { Card } from "../parts/layout.tsx";
import { type Figure, LaterPlot, type Library, MARGINS } from "../parts/plot.tsx";
import { useExplorer } from "../shell/explorer.ts";
import { describeRule } from "./table.tsx";

const HEIGHT = 280;
/** Rules closer than this many pixels share a dot, which is that of the highest lift. */
const SPOT = 3;
/** Of a tenfold step in support. */
const PIXELS_FOR_FINE_TICKS = 200;
const REACH = 12;
const PAUSE_IN_TYPING = 120;
/** From the lowest lift up: each class's upper limit, colour and caption. */
const LIFT_CLASSES: [below: number, colour: string, caption: string][] = [
  [1.5, "#c3ccd1", "under 1.5"],
  [3, "#7cc0c2", "1.5–3"],
  [10, "#1a8490", "3–10"],
  [30, "#e39a1d", "10–30"],
  [Number.POSITIVE_INFINITY, "#b8351f", "30 or more"],
];

interface Dot {
  x: number;
  y: number;
  lift: number;
  rule: number;
}

function axesOf({ plot, frame }: Library, rules: RuleSet, chosen: Int32Array, width: number): Figure {
  let [least, most] = [Number.POSITIVE_INFINITY, 0];
  for (const rule of chosen) {
    least = Math.min(least, Math.max(1, rules.counts[rule]));
    most = Math.max(most, rules.counts[rule], 1);
  }
  // A plain scale of logarithms, since Plot's own logarithmic one leaves some ticks unlabelled.
  const [low, high] = [least / 1.5, most * 1.5].map((count) => Math.min(0, Math.log10(count / rules.basketCount)));
  const factors = width / (high - low) > PIXELS_FOR_FINE_TICKS ? [1, 0.5, 0.2] : [1];
  const ticks = Array.from({ length: 9 }, (_, power) => factors.map((factor) => Math.log10(factor) - power))
    .flat()
    .filter((tick) => tick >= low && tick <= high);
  return plot({
    width,
    height: HEIGHT,
    ...MARGINS,
    ariaLabel: "The rules by support and confidence, coloured by lift",
    x: {
      domain: [low, high],
      ticks,
      tickFormat: (tick) => `${+(100 * 10 ** tick).toPrecision(1)}%`,
      label: "Support",
      grid: true,
    },
    y: { domain: [0, 1], ticks: 5, tickFormat: formatShare, label: "Confidence", grid: true },
    marks: [frame({ strokeOpacity: 0.15 })],
  });
}

/** At most one dot a spot, so that drawing takes no longer for a million rules than for ten thousand. */
function dotsOf(axes: Figure, rules: RuleSet, chosen: Int32Array): Dot[] {
  const [xOf, yOf] = (["x", "y"] as const).map((name) => axes.scale(name)?.apply as (value: number) => number);
  const dots = new Map<number, Dot>();
  for (const rule of chosen) {
    if (rules.counts[rule] === 0) continue;
    const [x, y] = [xOf(Math.log10(MEASURES.support(rules, rule))), yOf(MEASURES.confidence(rules, rule))];
    const spot = Math.floor(x / SPOT) * HEIGHT + Math.floor(y / SPOT);
    const lift = MEASURES.lift(rules, rule);
    if (lift > (dots.get(spot)?.lift ?? -1)) dots.set(spot, { x, y, lift, rule });
  }
  return [...dots.values()].sort((a, b) => a.lift - b.lift);
}

function canvasOf(dots: Dot[], width: number): HTMLCanvasElement {
  const size = { width: width * devicePixelRatio, height: HEIGHT * devicePixelRatio };
  const canvas = Object.assign(document.createElement("canvas"), size);
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  const radius = dots.length > 1500 ? 1.9 : 3;
  pen.scale(devicePixelRatio, devicePixelRatio);
  for (const { x, y, lift } of dots) {
    pen.fillStyle = LIFT_CLASSES.find(([below]) => lift < below)?.[1] ?? "";
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
  }
  return canvas;
}

function nearestRule(dots: Dot[], { offsetX, offsetY }: PointerEvent): number | undefined {
  let nearest = { gap: REACH, rule: undefined as number | undefined };
  for (const { x, y, rule } of dots) {
    const gap = Math.hypot(x - offsetX, y - offsetY);
    if (gap <= nearest.gap) nearest = { gap, rule };
  }
  return nearest.rule;
}

export function Scatter({ chosen }: { chosen: Int32Array }): ReactNode {
  const { model } = useExplorer();
  const { rules } = model;
  const [pointedAt, setPointedAt] = useState<number>();
  const draw = useCallback(
    (library: Library, width: number) => {
      const axes = axesOf(library, rules, chosen, width);
      const dots = dotsOf(axes, rules, chosen);
      const canvas = canvasOf(dots, width);
      canvas.onpointermove = canvas.onpointerdown = (event) => setPointedAt(nearestRule(dots, event));
      setPointedAt(undefined);
      return [axes, canvas];
    },
    [rules, chosen],
  );
  const legend = (
    <p className="legend">
      Lift
      {LIFT_CLASSES.map(([, background, caption]) => (
        <span key={caption}>
          <i className="dot" style={{ background }} /> {caption}
        </span>
      ))}
    </p>
  );
  return (
    <Card title="Support, confidence and lift" actions={legend}>
      <LaterPlot draw={draw} height={HEIGHT} delay={PAUSE_IN_TYPING} />
      <p className="about caption">
        {pointedAt === undefined
          ? `Support is the share of all ${model.ruleOptions.basket}s who have a rule’s diseases. Point at a dot to read its rule.`
          : describeRule(model, pointedAt)}
      </p>
    </Card>
  );
}
