import type { PublicDisease } from "../../src/publish/public-model.ts";
import type { Association } from "../parts/associations.ts";
import { titleOf } from "../parts/format.ts";
import { type Box, type Point, route } from "./geometry.ts";
import { textWidth, wrapped } from "./labels.ts";
import { type Edge, layOut } from "./layout.ts";

export const LINE_HEIGHT = 14;
/** The narrowest that keeps the longest name to a few lines is taken. */
const BOX_WIDTHS = [144, 176, 220];
const FEW_LINES = 4;
const PADDING = 14;
/** A longer one, such as a SNOMED id, would crowd out the name. */
const LONGEST_CODE = 7;
const LEGEND = { rowHeight: 22, gap: 36, margin: 20 };
const LEAST_WIDTH = 620;

/** Everything that the drawing holds, with its place. */
export interface Picture {
  size: Point;
  box: Box;
  nodes: { disease: PublicDisease; at: Point; lines: string[] }[];
  lines: { association: Association; points: Point[]; thickness: number }[];
  legend: { chapter: string; at: Point }[];
  /** The lines of text under the legend, from `captionTop` down. */
  caption: string[];
  captionTop: number;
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

function labelOf(disease: PublicDisease, boxWidth: number): string[] {
  const title = titleOf(disease);
  const showsCode = title !== disease.code && disease.code.length <= LONGEST_CODE;
  return wrapped(showsCode ? `${disease.code} ${title}` : title, boxWidth - PADDING);
}

/** Large enough for the longest name, since none is cut. */
function boxFor(diseases: PublicDisease[]): Box {
  const linesAt = (width: number): number => Math.max(2, ...diseases.map((each) => labelOf(each, width).length));
  const width = BOX_WIDTHS.find((each) => linesAt(each) <= FEW_LINES) ?? Math.max(...BOX_WIDTHS);
  return { width, height: linesAt(width) * LINE_HEIGHT + PADDING };
}

export function pictureOf(associations: readonly Association[], roomWidth: number, sentences: string[]): Picture {
  const diseases = diseasesIn(associations);
  const edges = associations.map(({ from, to }): Edge => [diseases.indexOf(from), diseases.indexOf(to)]);
  const box = boxFor(diseases);
  const graph = layOut(diseases.length, edges, roomWidth, box);
  const width = Math.max(graph.size.x, Math.min(LEAST_WIDTH, roomWidth));
  const centres = graph.boxes.map(({ x, y }) => ({ x: x + (width - graph.size.x) / 2, y }));
  const highestRatio = Math.max(...associations.map(({ ratio }) => ratio.value));
  const legend = legendOf(diseases, graph.size.y + LEGEND.rowHeight / 2, width);
  const caption = wrapped(sentences.join(" "), width - 2 * LEGEND.margin);
  const captionTop = (legend.at(-1)?.at.y ?? graph.size.y) + LEGEND.rowHeight + LINE_HEIGHT / 2;
  const bends: number[] = [];
  const lines = edges.map(([from, to], edge) => {
    // Seen from its other end, a line bends to the other side.
    const taken = bends.flatMap((bend, other) => {
      const [a, b] = edges[other];
      return a === from && b === to ? bend : a === to && b === from ? -bend : [];
    });
    const { points, bend } = route(
      centres[from],
      centres[to],
      { centres, box, size: { x: width, y: graph.size.y } },
      taken,
    );
    bends.push(bend);
    const strength = Math.log(associations[edge].ratio.value) / Math.log(highestRatio);
    return { association: associations[edge], points, thickness: 1 + 3.5 * strength };
  });
  return {
    size: { x: width, y: captionTop + caption.length * LINE_HEIGHT },
    box,
    nodes: diseases.map((disease, node) => ({ disease, at: centres[node], lines: labelOf(disease, box.width) })),
    lines,
    legend,
    caption,
    captionTop,
  };
}
