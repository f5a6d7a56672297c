// The coordinate grid and the scale bar.
import {colour, font} from '../common/theme.js';

const GRID_PIXELS_MIN = 90;

// The least of 1, 2, 5, 10, 20 … that is at least `length`.
function roundLength(length) {
  const power = 10 ** Math.floor(Math.log10(length));
  return [1, 2, 5, 10].map(factor => factor * power).find(each => each >= length);
}

const tidy = number => String(Number(number.toPrecision(12)));

function multiples(step, from, to) {
  const first = Math.ceil(from / step);
  return Array.from({length: Math.floor(to / step) - first + 1}, (_, i) => (first + i) * step);
}

/**
 * @param {CanvasRenderingContext2D} context @param {import('./view.js').Frame} frame
 * @param {boolean} hasLines which would be in the way of a background
 */
export function paintGrid(context, {width, height, scale, left, top}, hasLines) {
  const step = roundLength(GRID_PIXELS_MIN / scale);
  const columns = multiples(step, left, left + width / scale).map(x => [x, Math.round((x - left) * scale)]);
  const rows = multiples(step, top - height / scale, top).map(y => [y, Math.round((top - y) * scale)]);
  if (hasLines) {
    context.fillStyle = colour('grid');
    columns.forEach(([, at]) => context.fillRect(at, 0, 1, height));
    rows.forEach(([, at]) => context.fillRect(0, at, width, 1));
  }

  context.font = font(400, 10.5);
  context.fillStyle = colour('muted');
  context.textBaseline = 'alphabetic';
  context.textAlign = 'left';
  columns.forEach(([x, at]) => context.fillText(tidy(x), at + 4, height - 6));
  rows.filter(([, at]) => at > 70 && at < height - 60)
    .forEach(([y, at]) => context.fillText(tidy(y), 5, at - 4));

  const bar = Math.round(step * scale);
  context.fillRect(width - 14 - bar, height - 28, bar, 1);
  [width - 14 - bar, width - 15].forEach(x => context.fillRect(x, height - 33, 1, 5));
  context.textAlign = 'center';
  context.fillText(tidy(step), width - 14 - bar / 2, height - 33);
}
