import { type KeyboardEvent, type ReactNode, useCallback, useState } from "react";
import { MEASURES } from "../../src/rules/measures.ts";
import type { RuleSet } from "../../src/rules/rule-set.ts";
import { Button } from "../parts/controls.tsx";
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

function nearestDot(dots: Dot[], { offsetX, offsetY }: MouseEvent): Dot | undefined {
  let nearest = { gap: REACH, dot: undefined as Dot | undefined };
  for (const dot of dots) {
    const gap = Math.hypot(dot.x - offsetX, dot.y - offsetY);
    if (gap <= nearest.gap) nearest = { gap, dot };
  }
  return nearest.dot;
}

const KEY_STEPS: Record<string, (dots: Dot[], at: number) => number> = {
  ArrowRight: (_, at) => at + 1,
  ArrowDown: (_, at) => at + 1,
  ArrowLeft: (_, at) => at - 1,
  ArrowUp: (_, at) => at - 1,
  Home: () => 0,
  End: (dots) => dots.length - 1,
};

export function Scatter({ chosen, onFollow }: { chosen: Int32Array; onFollow(rule: number): void }): ReactNode {
  const { model } = useExplorer();
  const { rules } = model;
  const [dots, setDots] = useState<Dot[]>([]);
  const [pointedAt, setPointedAt] = useState<Dot>();
  const [held, setHeld] = useState<Dot>();
  const shown = held ?? pointedAt;
  const draw = useCallback(
    (library: Library, width: number) => {
      const axes = axesOf(library, rules, chosen, width);
      const drawn = dotsOf(axes, rules, chosen);
      setDots(drawn.toReversed());
      setPointedAt(undefined);
      setHeld(undefined);
      return [axes, canvasOf(drawn, width)];
    },
    [rules, chosen],
  );

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Escape") setHeld(undefined);
    else if (event.key === "Enter" && held) onFollow(held.rule);
    else if (Object.hasOwn(KEY_STEPS, event.key)) {
      event.preventDefault();
      const next = KEY_STEPS[event.key](dots, held ? dots.indexOf(held) : -1);
      setHeld(dots[Math.max(0, Math.min(dots.length - 1, next))]);
    }
  }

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
      <div
        className="scatter"
        role="slider"
        tabIndex={0}
        aria-label="The plot’s rules, from the highest lift down. Enter shows one in the table."
        aria-valuemin={0}
        aria-valuemax={dots.length}
        aria-valuenow={held ? dots.indexOf(held) + 1 : 0}
        aria-valuetext={held && describeRule(model, held.rule)}
        onKeyDown={onKeyDown}
        onPointerMove={({ nativeEvent }) => setPointedAt(nearestDot(dots, nativeEvent))}
        onPointerLeave={() => setPointedAt(undefined)}
        onClick={({ nativeEvent }) => setHeld(nearestDot(dots, nativeEvent))}
      >
        <LaterPlot
          label="The rules by support and confidence, coloured by lift"
          draw={draw}
          height={HEIGHT}
          delay={PAUSE_IN_TYPING}
        />
        {shown && <i className="ring" style={{ left: shown.x, top: shown.y }} />}
      </div>
      <p className="about caption">
        {shown
          ? describeRule(model, shown.rule)
          : `Support is the share of all ${model.ruleOptions.basket}s who have a rule’s diseases. Point at a dot to read its rule, and click to hold it. The arrow keys go from the highest lift down.`}{" "}
        {held && <Button onClick={() => onFollow(held.rule)}>Show its row</Button>}
      </p>
    </Card>
  );
}
