import type { PublicDisease } from "../../src/publish/public-model.ts";
import type { Association } from "../parts/associations.ts";
import { titleOf } from "../parts/format.ts";
import { BOX, type Point, route } from "./geometry.ts";
import { textWidth, wrapped } from "./labels.ts";
import { type Edge, layOut } from "./layout.ts";

const LABEL_LINES = 3;
const LABEL_WIDTH = BOX.width - 14;
/** A longer one, such as a SNOMED id, would crowd out the name. */
const LONGEST_CODE = 7;
const LEGEND = { rowHeight: 22, gap: 36, margin: 20 };
const LEAST_WIDTH = 620;

/** Everything that the drawing holds, with its place. */
export interface Picture {
  size: Point;
  nodes: { disease: PublicDisease; at: Point; lines: string[] }[];
  lines: { association: Association; points: Point[]; thickness: number }[];
  legend: { chapter: string; at: Point }[];
}

export const diseasesIn = (associations: readonly Association[]): PublicDisease[] => [
  ...new Set(associations.flatMap(({ from, to }) => [from, to])),
];

function legendOf(diseases: PublicDisease[], top: number, width: number): Picture["legend"] {
  const chapters = [...new Set(diseases.flatMap(({ chapter }) => chapter ?? []))].sort();
  let next = { x: LEGEND.margin, y: top };
  return chapters.map((chapter) => {
    const length = textWidth(chapter) + LEGEND.gap;
    const at = next.x + length > width ? { x: LEGEND.margin, y: next.y + LEGEND.rowHeight } : next;
    next = { x: at.x + length, y: at.y };
    return { chapter, at };
  });
}

function labelOf(disease: PublicDisease): string[] {
  const title = titleOf(disease);
  const showsCode = title !== disease.code && disease.code.length <= LONGEST_CODE;
  return wrapped(showsCode ? `${disease.code} ${title}` : title, LABEL_WIDTH, LABEL_LINES);
}

export function pictureOf(associations: readonly Association[], roomWidth: number): Picture {
  const diseases = diseasesIn(associations);
  const edges = associations.map(({ from, to }): Edge => [diseases.indexOf(from), diseases.indexOf(to)]);
  const graph = layOut(diseases.length, edges, roomWidth);
  const width = Math.max(graph.size.x, Math.min(LEAST_WIDTH, roomWidth));
  const boxes = graph.boxes.map(({ x, y }) => ({ x: x + (width - graph.size.x) / 2, y }));
  const highestRatio = Math.max(...associations.map(({ ratio }) => ratio.value));
  const legend = legendOf(diseases, graph.size.y + LEGEND.rowHeight / 2, width);
  return {
    size: { x: width, y: (legend.at(-1)?.at.y ?? graph.size.y) + 2 * LEGEND.rowHeight },
    nodes: diseases.map((disease, node) => ({ disease, at: boxes[node], lines: labelOf(disease) })),
    lines: edges.map(([from, to], edge) => {
      const isOneOfTwo = edges.some(([a, b]) => a === to && b === from);
      const points = route(boxes[from], boxes[to], boxes, { x: width, y: graph.size.y }, isOneOfTwo);
      const strength = Math.log(associations[edge].ratio.value) / Math.log(highestRatio);
      return { association: associations[edge], points, thickness: 1 + 3.5 * strength };
    }),
    legend,
  };
}
