// Zones' names and alarm flags. Alarms are placed first, and no label covers another.
import {MARKS} from './format.js';
import {HALO_PIXELS} from './paint_zones.js';
import {colour, font} from './theme.js';

const LABELS_MAX = 80;
const SPARSE_MAX = 20;
const CROWD_FLAGS_MAX = 12;
const NAMED_FROM_PIXELS = 14;
const CHARACTERS_MAX = 28;
const HEIGHT = 20;

/** @param {string} text @returns {string} */
export function shortened(text) {
  const characters = [...text];
  return characters.length > CHARACTERS_MAX ? `${characters.slice(0, CHARACTERS_MAX - 1).join('')}…` : text;
}

/**
 * Text that can be read over anything.
 * @param {CanvasRenderingContext2D} context @param {string} text @param {number} x @param {number} y
 */
export function paintHaloed(context, text, x, y) {
  context.lineWidth = 3;
  context.strokeStyle = colour('ground');
  context.strokeText(text, x, y);
  context.fillStyle = colour('text');
  context.fillText(text, x, y);
}

/**
 * Adds the box to those taken, unless it overlaps one.
 * @param {object[]} taken @param {{x: number, y: number, width: number, height: number}} box
 * @returns {boolean}
 */
export function claim(taken, box) {
  const overlaps = other => box.x < other.x + other.width && other.x < box.x + box.width &&
    box.y < other.y + other.height && other.y < box.y + box.height;
  return !taken.some(overlaps) && taken.push(box) > 0;
}

// Above the zone or else below it; an alarm's flag may also go to its left.
function place(frame, zone, width, isFlag, taken) {
  const [[left, bottom], [right, top]] = zone.box.map(frame.toScreen);
  // Pulled in from further than this, a label would seem to be another zone's.
  const isAway = (low, high, size) => (low > 0 || high < size) && Math.abs(low + high - size) > size;
  if (isAway(left, right, frame.width) || isAway(top, bottom, frame.height)) return null;
  const reach = Math.max((bottom - top) / 2, isFlag ? HALO_PIXELS : 0) + (isFlag ? 5 : 0);
  const middle = (top + bottom) / 2;
  const x = Math.round(Math.max(4, Math.min((left + right - width) / 2, frame.width - width - 4)));
  const above = {x, y: Math.max(4, middle - reach - HEIGHT)};
  const below = {x, y: Math.min(middle + reach, frame.height - 44)};
  const beside = {x: Math.round(Math.min(left, (left + right) / 2 - HALO_PIXELS) - width - 5), y: middle - HEIGHT / 2};
  return [above, below, ...(isFlag && beside.x > 0 ? [beside] : [])]
    .map(corner => ({x: corner.x, y: Math.round(corner.y), width, height: HEIGHT}))
    .find(box => claim(taken, box));
}

function paintLabel(context, frame, zone, status, taken) {
  const name = shortened(zone.title);
  const text = status ? `${MARKS[status]} ${status.toUpperCase()}  ${name}` : name;
  const box = place(frame, zone, context.measureText(text).width + (status ? 14 : 4), Boolean(status), taken);
  if (!box) return;
  const [x, y] = [box.x + box.width / 2, box.y + HEIGHT / 2 + 1];
  if (!status) {
    paintHaloed(context, text, x, y);
    return;
  }
  context.fillStyle = colour(status);
  context.beginPath();
  context.roundRect(box.x, box.y, box.width, HEIGHT, 4);
  context.fill();
  context.fillStyle = colour(`on-${status}`);
  context.fillText(text, x, y);
}

/**
 * @param {CanvasRenderingContext2D} context @param {import('./view.js').Frame} frame
 * @param {import('./world.js').Zone[]} zones those in sight @param {Map<string, {status: string}>} alarms
 * @param {object[]} taken boxes to keep out of
 * @returns {object[]} those, and the boxes that the labels took
 */
export function paintLabels(context, frame, zones, alarms, taken) {
  const statusOf = zone => (alarms.has(zone.id) ? alarms.get(zone.id).status : null);
  const pixelsOf = ({box}) => Math.max(box[1][0] - box[0][0], box[1][1] - box[0][1]) * frame.scale;
  const isCrowded = zones.length > LABELS_MAX;
  context.textAlign = 'center';
  context.textBaseline = 'middle';
  for (const status of ['breach', 'alarm', null]) {
    context.font = status ? font(650, 11.5) : font(500, zones.length > SPARSE_MAX ? 10.5 : 12);
    const chosen = zones.filter(zone => statusOf(zone) === status &&
      (status || (!isCrowded && pixelsOf(zone) >= NAMED_FROM_PIXELS)));
    // In a crowd the flags would hide the map, and the list of alarms has them all.
    if (isCrowded && alarms.size > CROWD_FLAGS_MAX) break;
    chosen.slice(0, LABELS_MAX).forEach(zone => paintLabel(context, frame, zone, status, taken));
  }
  return taken;
}
