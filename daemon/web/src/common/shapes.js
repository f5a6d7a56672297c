// The four shapes, as the zone file has them: their outlines, and the grips that reshape them.
// Shapes are never changed in place, so an old one can be kept for undo.
import {boxOf, middle, minus, plus, turned} from './geometry.js';

/** @typedef {import('./geometry.js').Point} Point */
/** @typedef {{polygon?: Point[], holes?: Point[][], circle?: object, rectangle?: object,
 *             ellipse?: object}} Shape */
/** @typedef {{at: Point, role: string, name: string, moved: (to: Point) => Shape,
 *             removed?: () => Shape}} Grip */

export const FORMS = ['polygon', 'circle', 'rectangle', 'ellipse'];
const ROUND_POINTS = 96;
const CORNERS = [[1, 1], [-1, 1], [-1, -1], [1, -1]];
// The grip that turns a shape stands this far beyond its top.
const TURN_PIXELS = 28;

const tidy = number => Number(number.toFixed(2));
const spliced = (list, at, count, ...items) => [...list.slice(0, at), ...items, ...list.slice(at + count)];

const polygonOf = ([polygon, ...holes]) => ({polygon, ...(holes.length && {holes})});

/** @param {Shape} shape or a whole zone @returns {string} */
export const formOf = shape => FORMS.find(form => shape[form]);

/** @param {object} spec a zone @returns {Shape} */
export function shapeOf(spec) {
  const form = formOf(spec);
  return {[form]: spec[form], ...(spec.holes && {holes: spec.holes})};
}

/**
 * @param {string} form @param {Point[]} points a polygon's corners, a circle's centre and a point on
 *        it, or two opposite corners of a rectangle
 * @returns {Shape}
 */
export function shapeThrough(form, points) {
  if (form === 'polygon') return {polygon: points};
  const span = minus(points[1], points[0]);
  if (form === 'circle') return {circle: {center: points[0], radius: tidy(Math.hypot(...span))}};
  return {rectangle: {center: middle(...points).map(tidy), size: span.map(Math.abs).map(tidy)}};
}

// Any shape but a polygon, in numbers even while some are text as typed.
function figureOf(shape) {
  const {center, radius, size, radii, angle} = shape[formOf(shape)];
  const half = size ? size.map(extent => extent / 2) : radii || [radius, radius];
  const number = value => Number(value) || 0;
  return {center: center.map(number), half: half.map(number), angle: number(angle)};
}

/** @param {Shape} shape @returns {Point[][]} the outline, then any holes */
export function ringsOf(shape) {
  if (shape.polygon) return [shape.polygon, ...(shape.holes || [])];
  const {center, half, angle} = figureOf(shape);
  const unit = shape.rectangle ? CORNERS :
    Array.from({length: ROUND_POINTS}, (_, i) => turned([0, 1], i * 360 / ROUND_POINTS));
  return [unit.map(([x, y]) => plus(center, turned([x * half[0], y * half[1]], angle)))];
}

/** @param {Shape} shape @returns {Point} */
export const centreOf = shape => (shape.polygon ? middle(...boxOf(shape.polygon)) : figureOf(shape).center);

/** @param {Shape} shape @param {Point} by @returns {Shape} */
export function shifted(shape, by) {
  if (!by[0] && !by[1]) return shape;
  const move = at => plus(at, by).map(tidy);
  if (shape.polygon) return polygonOf(ringsOf(shape).map(ring => ring.map(move)));
  return {[formOf(shape)]: {...shape[formOf(shape)], center: move(centreOf(shape))}};
}

/**
 * Only a polygon has holes, so any other shape becomes one.
 * @param {Shape} shape @param {Shape} hole @returns {Shape}
 */
export function withHole(shape, hole) {
  const corners = of => (of.polygon ? ringsOf(of) : [ringsOf(of)[0].map(at => at.map(tidy))]);
  return polygonOf([...corners(shape), corners(hole)[0]]);
}

function polygonGrips(shape) {
  const rings = ringsOf(shape);
  const centre = centreOf(shape);
  const corners = rings.flatMap((ring, r) => ring.flatMap((at, i) => {
    const edited = (...splice) => polygonOf(spliced(rings, r, 1, spliced(ring, ...splice)));
    const name = `${r ? `hole ${r} ` : ''}point ${i + 1}`;
    const withoutRing = () => (r ? polygonOf(spliced(rings, r, 1)) : shape);
    const removed = () => (ring.length > 3 ? edited(i, 1) : withoutRing());
    const between = middle(at, ring[(i + 1) % ring.length]).map(tidy);
    return [{at, role: 'point', name, moved: to => edited(i, 1, to), removed},
      {at: between, role: 'middle', name: `add after ${name}`, moved: to => edited(i + 1, 0, to)}];
  }));
  return [{at: centre, role: 'whole', name: 'move', moved: to => shifted(shape, minus(to, centre))}, ...corners];
}

function figureGrips(shape, scale) {
  const form = formOf(shape);
  const {center, half, angle} = figureOf(shape);
  const changed = fields => ({[form]: {...shape[form], ...fields}});
  const placed = local => plus(center, turned(local, angle));
  const extent = offset => turned(offset, -angle).map(Math.abs).map(tidy);
  const grip = (name, at, moved) => ({at, role: name === 'move' ? 'whole' : 'point', name, moved});
  const move = grip('move', center, to => changed({center: to}));
  if (form === 'circle') {
    const resized = to => changed({radius: tidy(Math.hypot(...minus(to, center)))});
    return [move, grip('radius', placed([half[0], 0]), resized)];
  }
  const turn = grip('turn', placed([0, half[1] + TURN_PIXELS / scale]),
    to => changed({angle: Math.round(Math.atan2(...minus(to, center)) * 180 / Math.PI)}));
  if (form === 'ellipse') {
    const stretched = axis => to => changed({radii: spliced(half, axis, 1, extent(minus(to, center))[axis])});
    return [move, turn, grip('first radius', placed([half[0], 0]), stretched(0)),
      grip('second radius', placed([0, half[1]]), stretched(1))];
  }
  return [move, turn, ...CORNERS.map(([x, y], i) => {
    const opposite = placed([-x * half[0], -y * half[1]]);
    return grip(`corner ${i + 1}`, placed([x * half[0], y * half[1]]),
      to => changed({center: middle(opposite, to).map(tidy), size: extent(minus(to, opposite))}));
  })];
}

/** @param {Shape} shape @param {number} scale pixels a unit @returns {Grip[]} */
export const gripsOf = (shape, scale) => (shape.polygon ? polygonGrips(shape) : figureGrips(shape, scale));
