// Where a draft's shape goes when the entity that it follows is changed.
import {minus} from '../common/geometry.js';
import {centreOf, shifted} from '../common/shapes.js';

export const NOWHERE = [0, 0];

// By a shape that typing an anchor made, the values from before the typing. Each keystroke starts from those, so the
// ids that are passed on the way leave no trace.
const starts = new WeakMap();

// A shape that begins to follow is centred on its anchor, and one that stops stays where it was shown.
function placed({shape, origin, follow}, id, anchor) {
  if (id === follow.trim()) return {shape, origin};
  if (!id) return {shape: shifted(shape, origin), origin: NOWHERE};
  if (follow.trim()) return {shape, origin: anchor ? anchor.at : origin};
  const centre = centreOf(shape);
  return {shape: shifted(shape, minus(NOWHERE, centre)), origin: anchor ? anchor.at : centre};
}

/**
 * @param {object} values a draft's @param {string} follow as typed
 * @param {import('../data/world.js').Entity} [anchor] that entity, if it is known
 * @returns {object} the values that change
 */
export function following(values, follow, anchor) {
  const start = starts.get(values.shape) || values;
  const {shape, origin} = placed(start, follow.trim(), anchor);
  const copy = {...shape};
  starts.set(copy, start);
  return {follow, shape: copy, origin};
}
