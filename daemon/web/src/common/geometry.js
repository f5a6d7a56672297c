// Points, boxes and lines on the ground.

/** @typedef {[number, number]} Point */

const CROSSINGS_MAX = 20;
// Keeps the search for crossings quick on an outline of any size.
const EDGE_PAIRS_MAX = 500000;

/** @type {(a: Point, b: Point) => Point} */
export const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];
/** @type {(a: Point, b: Point) => Point} */
export const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
/** @type {(a: Point, b: Point, share: number) => Point} */
export const between = (a, b, share) => [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
/** @type {(a: Point, b: Point) => Point} */
export const middle = (a, b) => between(a, b, 0.5);
/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @param {Point} point @param {number} degreesClockwise @returns {Point} */
export function turned([x, y], degreesClockwise) {
  const radians = degreesClockwise * Math.PI / 180;
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
  return [x * cos + y * sin, y * cos - x * sin];
}

/** @param {Point[]} points @returns {[Point, Point]} the lower left and upper right corners */
export function boxOf(points) {
  const box = [[Infinity, Infinity], [-Infinity, -Infinity]];
  for (const [x, y] of points) {
    box[0] = [Math.min(box[0][0], x), Math.min(box[0][1], y)];
    box[1] = [Math.max(box[1][0], x), Math.max(box[1][1], y)];
  }
  return box;
}

const cross = (a, b) => a[0] * b[1] - a[1] * b[0];

// A ring may not touch itself, but a hole may touch another ring.
function meeting(a, b) {
  const [along, other, apart] = [minus(a.to, a.from), minus(b.to, b.from), minus(b.from, a.from)];
  const shares = [other, along].map(edge => cross(apart, edge) / cross(along, other));
  const isOn = share => (a.ring === b.ring ? share >= 0 && share <= 1 : share > 0 && share < 1);
  const areNeighbours = a.to === b.from || b.to === a.from;
  return !areNeighbours && shares.every(isOn) ? between(a.from, a.to, shares[0]) : null;
}

/** @param {Point[][]} rings @returns {Point[]} the first few places where their edges cross */
export function crossingsOf(rings) {
  const edges = rings.flatMap(ring => ring.map((from, i) => {
    const to = ring[(i + 1) % ring.length];
    return {ring, from, to, left: Math.min(from[0], to[0]), right: Math.max(from[0], to[0])};
  })).sort((a, b) => a.left - b.left);
  const found = [];
  for (let i = 0, pairs = 0; i < edges.length && pairs < EDGE_PAIRS_MAX && found.length < CROSSINGS_MAX; i++) {
    for (let k = i + 1; k < edges.length && edges[k].left <= edges[i].right; k++, pairs++) {
      const point = meeting(edges[i], edges[k]);
      if (point) found.push(point);
    }
  }
  return found;
}
