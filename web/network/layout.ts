import { seededRandom } from "../../src/support/random.ts";
import { type Box, crossesBox, distance, type Point } from "./geometry.ts";

/** Boxes stand in staggered rows of cells, so that no two labels ever overlap, however dense the links. */
const cellFor = ({ width, height }: Box): Box => ({ width: width + 40, height: height + 34 });
const LEAST_COLUMNS = 4;
/** Cells beyond those that hold a box, to leave room for lines: for each node, and for each edge of the busiest. */
const SPARE_CELLS = { aNode: 0.4, anEdge: 1.3 };
/** In cells' heights of line: the cost of running behind a box, and of pointing upward. */
const HIDING_COST = 7;
const UPWARD_COST = 0.3;
const MOVES_A_NODE = 900;
const [FIRST_HEAT, LAST_HEAT] = [4, 0.05];
const NOBODY = -1;

export type Edge = readonly [from: number, to: number];

function gridFor(wanted: number, width: number, cell: Box): Point[] {
  const fitting = Math.max(LEAST_COLUMNS, Math.floor(width / cell.width));
  const columns = Math.min(fitting, Math.ceil(Math.sqrt(wanted)) + 1);
  const cells: Point[] = [];
  for (let row = 0; cells.length < wanted; row++) {
    const indent = row % 2;
    for (let column = 0; column < columns - indent; column++) {
      cells.push({ x: (column + 0.5 + indent / 2) * cell.width, y: (row + 0.5) * cell.height });
    }
  }
  return cells;
}

/** Nodes in cells, and what it costs to draw their edges so. */
class Placement {
  readonly cellOf: Int32Array;
  private readonly nodeIn: Int32Array;
  /** By cell: the edges that run through it. */
  private readonly crossings: Int32Array;
  private readonly lines: { cost: number; through: number[] }[];
  private readonly edgesOf: Edge[][];
  private readonly cells: Point[];
  private readonly box: Box;

  constructor(edgesOf: Edge[][], cells: Point[], box: Box) {
    const nodes = edgesOf.length;
    this.cells = cells;
    this.box = box;
    this.cellOf = Int32Array.from({ length: nodes }, (_, node) => node);
    this.nodeIn = Int32Array.from(cells, (_, cell) => (cell < nodes ? cell : NOBODY));
    this.crossings = new Int32Array(cells.length);
    this.lines = new Array(cells.length ** 2);
    this.edgesOf = edgesOf;
    for (const edge of new Set(edgesOf.flat())) this.draw(edge, 1);
  }

  private lineBetween(a: number, b: number): Placement["lines"][number] {
    const [from, to] = [this.cells[a], this.cells[b]];
    const through: number[] = [];
    for (let cell = 0; cell < this.cells.length; cell++) {
      if (cell !== a && cell !== b && crossesBox(from, to, this.cells[cell], this.box)) through.push(cell);
    }
    return { cost: distance(from, to) / cellFor(this.box).height + (to.y < from.y ? UPWARD_COST : 0), through };
  }

  /** Draws an edge, or with a sign of -1 rubs it out, and gives the change in cost. */
  private draw(edge: Edge, sign: number): number {
    const a = this.cellOf[edge[0]];
    const b = this.cellOf[edge[1]];
    this.lines[a * this.cells.length + b] ??= this.lineBetween(a, b);
    const line = this.lines[a * this.cells.length + b];
    let cost = line.cost;
    for (const cell of line.through) {
      this.crossings[cell] += sign;
      if (this.nodeIn[cell] !== NOBODY) cost += HIDING_COST;
    }
    return sign * cost;
  }

  private put(node: number, cell: number): number {
    const change = Number(node !== NOBODY) - Number(this.nodeIn[cell] !== NOBODY);
    this.nodeIn[cell] = node;
    if (node !== NOBODY) this.cellOf[node] = cell;
    return change * this.crossings[cell] * HIDING_COST;
  }

  /** Exchanges what two cells hold, of which the first is a node, and gives the change in cost. */
  swap(a: number, b: number): number {
    const node = this.nodeIn[a];
    const other = this.nodeIn[b];
    const own = this.edgesOf[node];
    const edges = other === NOBODY ? own : own.concat(this.edgesOf[other].filter((edge) => !edge.includes(node)));
    let change = 0;
    for (const edge of edges) change += this.draw(edge, -1);
    change += this.put(other, a) + this.put(node, b);
    for (const edge of edges) change += this.draw(edge, 1);
    return change;
  }
}

/** Where each node's box stands, found by simulated annealing. The same graph and width give the same picture. */
export function layOut(
  nodes: number,
  edges: readonly Edge[],
  width: number,
  box: Box,
): { boxes: Point[]; size: Point } {
  const spacing = cellFor(box);
  const edgesOf = Array.from({ length: nodes }, (_, node) => edges.filter((edge) => edge.includes(node)));
  const busiest = Math.max(...edgesOf.map(({ length }) => length));
  const cells = gridFor(nodes * (1 + SPARE_CELLS.aNode) + busiest * SPARE_CELLS.anEdge, width, spacing);
  const placement = new Placement(edgesOf, cells, box);
  const random = seededRandom(1);
  for (let move = 0, moves = MOVES_A_NODE * nodes; move < moves; move++) {
    const heat = FIRST_HEAT * (LAST_HEAT / FIRST_HEAT) ** (move / moves);
    const from = placement.cellOf[Math.floor(random() * nodes)];
    const to = Math.floor(random() * cells.length);
    if (from !== to && placement.swap(from, to) > -heat * Math.log(random())) placement.swap(to, from);
  }
  const placed = Array.from(placement.cellOf, (cell) => cells[cell]);
  const [xs, ys] = [placed.map(({ x }) => x), placed.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs) - spacing.width / 2, Math.min(...ys) - spacing.height / 2];
  return {
    boxes: placed.map(({ x, y }) => ({ x: x - left, y: y - top })),
    size: { x: Math.max(...xs) + spacing.width / 2 - left, y: Math.max(...ys) + spacing.height / 2 - top },
  };
}
