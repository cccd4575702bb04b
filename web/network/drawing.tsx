import { type ReactNode, type Ref, useState } from "react";
import type { PublicDisease } from "../../src/publish/public-model.ts";
import { chapterColour } from "../parts/disease-name.tsx";
import { formatRatio, titleOf } from "../parts/format.ts";
import { useAddress } from "../shell/address.ts";
import { useExplorer } from "../shell/explorer.ts";
import { BOX } from "./geometry.ts";
import { LABEL_FONT } from "./labels.ts";
import type { Picture } from "./picture.ts";

const [INK, SOFT_INK] = ["#17262e", "#566872"];
const LINE_HEIGHT = 14;
const FADED = 0.18;
const ARROWHEAD = "M2 0L-9 5.5V-5.5z";
const CORNER = { x: -BOX.width / 2, y: -BOX.height / 2, rx: 8 };

/** Takes the colour of the disease that it comes from. */
function Line({ association, points, thickness }: Picture["lines"][number]): ReactNode {
  const { from, to, ratio, link } = association;
  const colour = link ? chapterColour(from.chapter) : SOFT_INK;
  // An arrowhead takes the place of the line's last few pixels.
  const shaft = link ? points.slice(0, -2) : points;
  const [base, tip] = [points[points.length - 3], points[points.length - 1]];
  const degrees = (Math.atan2(tip.y - base.y, tip.x - base.x) * 180) / Math.PI;
  return (
    <>
      <title>{`${titleOf(from)} ${link ? "→" : "with"} ${titleOf(to)}: ${formatRatio(ratio.value)}×`}</title>
      <polyline
        points={shaft.map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ")}
        fill="none"
        stroke={colour}
        strokeWidth={thickness}
      />
      {link && <path d={ARROWHEAD} fill={colour} transform={`translate(${tip.x} ${tip.y}) rotate(${degrees})`} />}
    </>
  );
}

function Box({ disease, at, lines }: Picture["nodes"][number]): ReactNode {
  const colour = chapterColour(disease.chapter);
  return (
    <g transform={`translate(${at.x} ${at.y})`}>
      <title>{titleOf(disease)}</title>
      {/* A line that has to pass behind shows faintly, so that it does not seem to start here. */}
      <rect {...CORNER} {...BOX} fill="#fff" fillOpacity={0.8} />
      <rect {...CORNER} {...BOX} fill={colour} fillOpacity={0.13} stroke={colour} strokeWidth={1.5} />
      {[...lines.entries()].map(([row, line]) => (
        <text key={row} y={(row - (lines.length - 1) / 2) * LINE_HEIGHT + 4} textAnchor="middle">
          {line}
        </text>
      ))}
    </g>
  );
}

/** Styled by attributes alone, so that it looks the same when it is saved. */
export function Drawing({ picture, ref }: { picture: Picture; ref: Ref<SVGSVGElement> }): ReactNode {
  const { size, nodes, lines, legend } = picture;
  const { synthetic } = useExplorer().model.provenance;
  const { linkTo } = useAddress();
  const [pointedAt, setPointedAt] = useState<PublicDisease>();
  const near = lines.filter(({ association: { from, to } }) => from === pointedAt || to === pointedAt);
  const isFaded = (disease: PublicDisease): boolean =>
    near.length > 0 && !near.some(({ association: { from, to } }) => from === disease || to === disease);
  const meaning = lines[0].association.link
    ? "An arrow points to the later disease; the thicker, the higher the risk ratio."
    : "A line joins diseases recorded together; the thicker, the higher the odds ratio.";
  return (
    <svg
      ref={ref}
      aria-label="Network of diseases"
      width={size.x}
      height={size.y}
      fontFamily={LABEL_FONT.family}
      fontSize={LABEL_FONT.size}
      fill={INK}
    >
      <rect width="100%" height="100%" fill="#fff" />
      {lines.map((line) => (
        <g key={line.association.key} opacity={near.length > 0 && !near.includes(line) ? FADED : 1}>
          <Line {...line} />
        </g>
      ))}
      {nodes.map((node) => (
        <a
          key={node.disease.code}
          href={linkTo("disease", { code: node.disease.code })}
          onPointerEnter={() => setPointedAt(node.disease)}
          onPointerLeave={() => setPointedAt(undefined)}
          onFocus={() => setPointedAt(node.disease)}
          onBlur={() => setPointedAt(undefined)}
        >
          <g opacity={isFaded(node.disease) ? FADED : 1}>
            <Box {...node} />
          </g>
        </a>
      ))}
      {legend.map(({ chapter, at }) => (
        <g key={chapter} transform={`translate(${at.x} ${at.y})`}>
          <circle cx={5} r={5} fill={chapterColour(chapter)} />
          <text x={15} y={4}>
            {chapter}
          </text>
        </g>
      ))}
      <text x={20} y={size.y - 16} fill={SOFT_INK}>
        {meaning} {synthetic && "Synthetic data."}
      </text>
    </svg>
  );
}
