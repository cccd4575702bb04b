import { type ReactNode, useCallback, useState } from "react";
import { METHOD_LABELS, type MethodName } from "../../src/evaluation/evaluation.ts";
import type { PublicEvaluation } from "../../src/publish/public-model.ts";
import { Choice } from "../parts/controls.tsx";
import { formatShare } from "../parts/format.ts";
import { Card, Empty } from "../parts/layout.tsx";
import { LaterPlot, type Library, MARGINS } from "../parts/plot.tsx";

const HEIGHT = 260;
/** One at a time: a rule's confidence lies so far from a chance that both do not show well on one scale. */
const RIVALS = { frequency: "Frequency", arm: "Plain rules", backoff: "Back-off" };

const colourOf = (name: MethodName): string => (name === "combined" ? "#0b6670" : "#d98a14");

function pointsOf({ methods }: PublicEvaluation, names: MethodName[]) {
  return names.flatMap((name) => {
    const bins = methods.find((method) => method.name === name)?.calibration?.bins ?? [];
    return bins.map((bin) => ({ ...bin, colour: colourOf(name) }));
  });
}

function plotOf({ plot, line, dot }: Library, points: ReturnType<typeof pointsOf>, width: number): Element {
  const most = Math.min(
    1,
    1.08 * Math.max(0.01, ...points.flatMap(({ predicted, observed }) => [predicted, observed])),
  );
  const axis = {
    domain: [0, most],
    ticks: 5,
    tickFormat: (tick: number) => `${+(100 * tick).toFixed(1)}%`,
    grid: true,
  };
  const position = { x: "predicted", y: "observed" };
  return plot({
    width,
    height: HEIGHT,
    ...MARGINS,
    x: { ...axis, label: "Stated chance" },
    y: { ...axis, label: "Came true" },
    color: { type: "identity" },
    marks: [
      line([0, most], { x: (end) => end, y: (end) => end, strokeDasharray: "4 4", strokeWidth: 1 }),
      line(points, { ...position, stroke: "colour", strokeWidth: 2 }),
      dot(points, {
        ...position,
        fill: "colour",
        r: 3.5,
        title: ({ predicted, observed }) => `Stated ${formatShare(predicted)}; ${formatShare(observed)} came true`,
      }),
    ],
  });
}

export function Calibration({ evaluation }: { evaluation: PublicEvaluation }): ReactNode {
  const [rival, setRival] = useState<keyof typeof RIVALS>("frequency");
  const draw = useCallback(
    (library: Library, width: number) => [plotOf(library, pointsOf(evaluation, [rival, "combined"]), width)],
    [evaluation, rival],
  );
  return (
    <Card
      title="Whether the chances can be trusted"
      about="On the dashed line, a stated 10% comes true one time in ten. Below it, a method overstates."
    >
      {pointsOf(evaluation, ["combined"]).length === 0 ? (
        <Empty title="Too few cases to tell" />
      ) : (
        <>
          <Choice label="Compare with" choices={RIVALS} value={rival} onChange={setRival} />
          <LaterPlot label="Stated chances against the share that came true" draw={draw} height={HEIGHT} />
          <p className="legend">
            {(["combined", rival] as const).map((name) => (
              <span key={name}>
                <i className="dot" style={{ background: colourOf(name) }} /> {METHOD_LABELS[name]}
              </span>
            ))}
          </p>
        </>
      )}
    </Card>
  );
}
