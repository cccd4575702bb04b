export interface Point {
  x: number;
  y: number;
}

/** The size of every disease's label, in pixels. */
export interface Box {
  width: number;
  height: number;
}

/** Around a box, for a line that passes it or points at it. */
const ROOM = 3;
const PIXELS_A_STEP = 3;
/** How far the middle of a curve may swing aside, straightest first. */
const BENDS = [0, 14, -14, 30, -30, 46, -46, 64, -64, 90, -90];
/** Between the middles of two lines that join the same two boxes. */
const LEAST_GAP = 28;

const isInBox = (point: Point, centre: Point, box: Box): boolean =>
  Math.abs(point.x - centre.x) < box.width / 2 + ROOM && Math.abs(point.y - centre.y) < box.height / 2 + ROOM;

/** Whether a straight line meets a box: it does unless they lie apart across, down, or square to the line. */
export function crossesBox(from: Point, to: Point, centre: Point, box: Box): boolean {
  const [reachX, reachY] = [box.width / 2 + ROOM, box.height / 2 + ROOM];
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const offsetX = centre.x - from.x - dx / 2;
  const offsetY = centre.y - from.y - dy / 2;
  return (
    Math.abs(offsetX) < reachX + Math.abs(dx) / 2 &&
    Math.abs(offsetY) < reachY + Math.abs(dy) / 2 &&
    Math.abs(offsetX * dy - offsetY * dx) < reachX * Math.abs(dy) + reachY * Math.abs(dx)
  );
}

export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

/** Points along a parabola from the edge of one box to the edge of another. */
function curveBetween(from: Point, to: Point, bend: number, box: Box): Point[] {
  const [dx, dy, length] = [to.x - from.x, to.y - from.y, distance(from, to)];
  const points: Point[] = [];
  for (let t = 0; t < 1; t += PIXELS_A_STEP / length) {
    const aside = (4 * t * (1 - t) * bend) / length;
    const point = { x: from.x + t * dx + aside * dy, y: from.y + t * dy - aside * dx };
    if (!isInBox(point, from, box) && !isInBox(point, to, box)) points.push(point);
  }
  return points;
}

/** The boxes of a picture, and the room that it has. */
export interface Field {
  centres: readonly Point[];
  box: Box;
  size: Point;
}

/**
 * The straightest curve that runs behind the fewest boxes, since a line that comes out from behind one seems to start
 * there. It keeps clear of the bends that are `taken` between the same two boxes.
 */
export function route(
  from: Point,
  to: Point,
  { centres, box, size }: Field,
  taken: number[],
): { points: Point[]; bend: number } {
  const isOutside = ({ x, y }: Point): boolean => x < 0 || y < 0 || x > size.x || y > size.y;
  const isHidden = (point: Point): boolean => isOutside(point) || centres.some((each) => isInBox(point, each, box));
  let best = { points: [] as Point[], bend: 0, hidden: Number.POSITIVE_INFINITY };
  for (const bend of BENDS) {
    if (best.hidden === 0 || taken.some((other) => Math.abs(bend - other) < LEAST_GAP)) continue;
    const points = curveBetween(from, to, bend, box);
    const hidden = points.filter(isHidden).length;
    if (hidden < best.hidden) best = { points, bend, hidden };
  }
  return best;
}
