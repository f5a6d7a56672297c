// A new shape, while its points are being placed.
import {shapeThrough} from '../common/shapes.js';

/** @typedef {import('../common/geometry.js').Point} Point */

const SAME_POINT_PIXELS = 9;
const HINTS = {
  polygon: ['Click each corner.', 'Click each corner, then the first or last again to finish.'],
  hole: ['Click each corner of the hole.', 'Click each corner of the hole, then the first or last again.'],
  circle: ['Click the centre.', 'Click a point on the edge.'],
  rectangle: ['Click one corner.', 'Click the opposite corner.'],
};

export class Sketch {
  /** @param {string} form @param {boolean} isHole in the zone that is open */
  constructor(form, isHole) {
    this.form = form;
    this.isHole = isHole;
    /** @type {Point[]} */
    this.points = [];
    /** @type {?Point} where the next would go */
    this.pointer = null;
  }

  get hint() {
    return HINTS[this.isHole ? 'hole' : this.form][Math.min(this.points.length, 1)];
  }

  get canFinish() {
    return this.points.length >= (this.form === 'polygon' ? 3 : 2);
  }

  /** @param {Point} point @param {number} scale pixels a unit @returns {boolean} whether it is finished */
  add(point, scale) {
    const ends = [...this.points.slice(0, 1), ...this.points.slice(-1)];
    const isAgain = ends.some(([x, y]) => Math.hypot(x - point[0], y - point[1]) * scale < SAME_POINT_PIXELS);
    if (!isAgain) this.points.push(point);
    return this.canFinish && (isAgain || this.form !== 'polygon');
  }

  /** @returns {import('../common/shapes.js').Shape} once it can finish */
  shape() {
    return shapeThrough(this.form, this.points);
  }

  /** @returns {import('../common/shapes.js').Shape} with one more point, under the pointer; it needs one already */
  preview() {
    const {form, points, pointer} = this;
    return shapeThrough(form, [...points, pointer || points[0]]);
  }
}
