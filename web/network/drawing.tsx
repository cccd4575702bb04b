import { type ReactNode, type Ref, useState } from "react";
import type { PublicDisease } from "../../src/publish/public-model.ts";
import { chapterColour } from "../parts/disease-name.tsx";
import { formatRatio, titleOf } from "../parts/format.ts";
import { useAddress } from "../shell/address.ts";
import { LABEL_FONT } from "./labels.ts";
import { LINE_HEIGHT, type Picture } from "./picture.ts";

const [INK, SOFT_INK] = ["#17262e", "#566872"];
const FADED = 0.18;
const ARROWHEAD = "M2 0L-9 5.5V-5.5z";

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
        strokeDasharray={link?.onset === "same-stay" ? "7 4" : undefined}
      />
      {link && <path d={ARROWHEAD} fill={colour} transform={`translate(${tip.x} ${tip.y}) rotate(${degrees})`} />}
    </>
  );
}

function Label({ disease, at, lines, box }: Picture["nodes"][number] & Pick<Picture, "box">): ReactNode {
  const shape = { ...box, x: -box.width / 2, y: -box.height / 2, rx: 8 };
  const colour = chapterColour(disease.chapter);
  return (
    <g transform={`translate(${at.x} ${at.y})`}>
      <title>{titleOf(disease)}</title>
      {/* A line that has to pass behind shows faintly, so that it does not seem to start here. */}
      <rect {...shape} fill="#fff" fillOpacity={0.8} />
      <rect {...shape} fill={colour} fillOpacity={0.13} stroke={colour} strokeWidth={1.5} />
      {[...lines.entries()].map(([row, line]) => (
        <text key={row} y={(row - (lines.length - 1) / 2) * LINE_HEIGHT + 4} textAnchor="middle">
          {line}
        </text>
      ))}
    </g>
  );
}

/** Styled by attributes alone, so that it looks the same when it is saved. */
export function Drawing({
  picture,
  zoom,
  ref,
}: {
  picture: Picture;
  zoom: number;
  ref: Ref<SVGSVGElement>;
}): ReactNode {
  const { size, box, nodes, lines, legend, caption, captionTop } = picture;
  const { linkTo } = useAddress();
  const [pointedAt, setPointedAt] = useState<PublicDisease>();
  const near = lines.filter(({ association: { from, to } }) => from === pointedAt || to === pointedAt);
  const isFaded = (disease: PublicDisease): boolean =>
    near.length > 0 && !near.some(({ association: { from, to } }) => from === disease || to === disease);
  return (
    <svg
      ref={ref}
      aria-label="Network of diseases"
      width={size.x}
      height={size.y}
      viewBox={`0 0 ${size.x} ${size.y}`}
      style={{ width: Math.floor(zoom * size.x), height: "auto" }}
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
            <Label {...node} box={box} />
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
      {[...caption.entries()].map(([row, line]) => (
        <text key={row} x={20} y={captionTop + row * LINE_HEIGHT} fill={SOFT_INK}>
          {line}
        </text>
      ))}
    </svg>
  );
}
