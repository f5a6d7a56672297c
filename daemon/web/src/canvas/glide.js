// A position that moves smoothly from one report to the next.
import {between, distance} from '../common/geometry.js';

const GLIDE_MS_MAX = 1200;
// A longer step on the screen is shown as a jump.
const GLIDE_PIXELS_MAX = 120;
const prefersStillness = matchMedia('(prefers-reduced-motion: reduce)');

export class Glide {
  /** @param {import('../common/geometry.js').Point} at @param {number} now in ms */
  constructor(at, now) {
    Object.assign(this, {from: at, to: at, began: now, ms: 0});
  }

  /**
   * @param {import('../common/geometry.js').Point} to @param {number} now @param {number} scale pixels a unit
   * @returns {?string} "glide" or "jump"; null if it is there already
   */
  moveTo(to, now, scale) {
    const pixels = distance(to, this.to) * scale;
    if (!pixels) return null;
    const jumps = pixels > GLIDE_PIXELS_MAX;
    const ms = jumps || prefersStillness.matches ? 0 : Math.min(now - this.began, GLIDE_MS_MAX);
    Object.assign(this, {from: this.at(now), to, began: now, ms});
    return jumps ? 'jump' : 'glide';
  }

  /** @param {number} now @returns {boolean} */
  isMoving(now) {
    return now - this.began < this.ms;
  }

  /** @param {number} now @returns {import('../common/geometry.js').Point} */
  at(now) {
    return this.isMoving(now) ? between(this.from, this.to, (now - this.began) / this.ms) : this.to;
  }
}
