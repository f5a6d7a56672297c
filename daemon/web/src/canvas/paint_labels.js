// Zones' names and alarm flags. Alarms are placed first, and no label covers another.
import {describeArming} from '../common/describe.js';
import {MARKS, joined} from '../common/format.js';
import {colour, font} from '../common/theme.js';
import {HALO_PIXELS} from './paint_zones.js';

/** @typedef {{x: number, y: number, width: number, height: number, toward: [number, number],
 *             text: string, face: string, status: ?string}} Label with a status, it is an alarm's flag */

const LABELS_MAX = 80;
const SPARSE_MAX = 20;
const CROWD_FLAGS_MAX = 12;
const NAMED_FROM_PIXELS = 14;
const CHARACTERS_MAX = 28;
const HEIGHT = 20;
const TAIL_PIXELS = 6;
const SMALL_PIXELS = 80;
// On a narrower map a flag has its mark without the word.
const WORDED_FROM_PIXELS = 600;

/** @param {string} text @returns {string} */
export function shortened(text) {
  const characters = [...text];
  return characters.length > CHARACTERS_MAX ? `${characters.slice(0, CHARACTERS_MAX - 1).join('')}…` : text;
}

/**
 * Text that can be read over anything.
 * @param {CanvasRenderingContext2D} context @param {string} text @param {number} x @param {number} y
 * @param {string} tint
 */
export function paintHaloed(context, text, x, y, tint = 'text') {
  context.lineWidth = 3;
  context.strokeStyle = colour('ground');
  context.strokeText(text, x, y);
  context.fillStyle = colour(tint);
  context.fillText(text, x, y);
}

/**
 * Adds the box to those taken, unless it overlaps one.
 * @param {object[]} taken @param {{x: number, y: number, width: number, height: number}} box
 * @returns {boolean}
 */
export function reserveBox(taken, box) {
  const overlaps = other => box.x < other.x + other.width && other.x < box.x + box.width &&
    box.y < other.y + other.height && other.y < box.y + box.height;
  return !taken.some(overlaps) && taken.push(box) > 0;
}

function screenBox(frame, zone, leastReach) {
  const [[left, bottom], [right, top]] = zone.box.map(frame.toScreen);
  const [width, height] = [right - left, bottom - top].map(size => Math.max(size, 2 * leastReach));
  return {x: (left + right - width) / 2, y: (top + bottom - height) / 2, width, height};
}

// Above the zone or else below it; an alarm's flag may also go to its left, or failing that its right.
function place(frame, zone, width, isFlag, taken) {
  const around = screenBox(frame, zone, isFlag ? HALO_PIXELS : 0);
  const [left, right, top, bottom] = [around.x, around.x + around.width, around.y, around.y + around.height];
  // Pulled in from further than this, a label would seem to be another zone's.
  const isAway = (low, high, size) => (low > 0 || high < size) && Math.abs(low + high - size) > size;
  if (isAway(left, right, frame.width) || isAway(top, bottom, frame.height)) return null;
  const gap = isFlag ? TAIL_PIXELS + 2 : 0;
  const x = Math.max(4, Math.min((left + right - width) / 2, frame.width - width - 4));
  const y = (top + bottom - HEIGHT) / 2;
  const beside = [{x: left - gap - width, y, toward: [1, 0]}, {x: right + gap, y, toward: [-1, 0]}]
    .filter(spot => isFlag && spot.x > 0 && spot.x + width < frame.width);
  const above = {x, y: Math.max(4, top - gap - HEIGHT), toward: [0, 1]};
  const below = {x, y: Math.min(bottom + gap, frame.height - 44), toward: [0, -1]};
  return [above, below, ...beside]
    .map(spot => ({...spot, x: Math.round(spot.x), y: Math.round(spot.y), width, height: HEIGHT}))
    .find(box => reserveBox(taken, box));
}

function useFont(context, face) {
  Object.assign(context, {font: face, textAlign: 'center', textBaseline: 'middle'});
}

/**
 * @param {CanvasRenderingContext2D} context only to measure with @param {import('./view.js').Frame} frame
 * @param {import('../data/world.js').Zone[]} zones those in sight @param {import('../data/world.js').World} world
 * @param {object[]} taken boxes to keep out of
 * @returns {Label[]}
 */
export function placeLabels(context, frame, zones, world, taken) {
  const {alarms} = world;
  const isCrowded = zones.length > LABELS_MAX;
  // In a crowd the flags would hide the map, and the list of alarms has them all.
  if (isCrowded && alarms.size > CROWD_FLAGS_MAX) return [];
  const labelOf = (zone, status, boxes) => {
    const face = status ? font(650, 11.5) : font(500, zones.length > SPARSE_MAX ? 10.5 : 12);
    const word = status && frame.width >= WORDED_FROM_PIXELS ? `${status.toUpperCase()}  ` : '';
    const state = world.stateOf(zone.id);
    const text = status ? `${MARKS[status]} ${word}${shortened(zone.title)}` :
      joined(shortened(zone.title), state.armed === false && describeArming(state, world.scheduleClock));
    useFont(context, face);
    const box = place(frame, zone, context.measureText(text).width + (status ? 14 : 4), Boolean(status), boxes);
    return box ? [{...box, text, face, status}] : [];
  };
  const sizeOf = ({width, height}) => Math.max(width, height);
  const flags = ['breach', 'alarm'].flatMap(status => zones
    .filter(zone => alarms.has(zone.id) && alarms.get(zone.id).status === status)
    .slice(0, LABELS_MAX).flatMap(zone => labelOf(zone, status, taken)));
  if (isCrowded) return flags;

  // A neighbour's name would blot out a small zone's alarm.
  const small = zones.filter(zone => alarms.has(zone.id)).map(zone => screenBox(frame, zone, HALO_PIXELS))
    .filter(box => sizeOf(box) < SMALL_PIXELS);
  const barred = [...taken, ...small];
  const names = zones.filter(zone => !alarms.has(zone.id) && sizeOf(screenBox(frame, zone, 0)) >= NAMED_FROM_PIXELS)
    .flatMap(zone => labelOf(zone, null, barred));
  return [...flags, ...names];
}

/** @param {CanvasRenderingContext2D} context @param {Label} label */
export function paintLabel(context, {x, y, width, toward: [across, down], text, face, status}) {
  const [middleX, middleY] = [x + width / 2, y + HEIGHT / 2];
  useFont(context, face);
  if (!status) {
    paintHaloed(context, text, middleX, middleY + 1);
    return;
  }
  context.fillStyle = colour(status);
  context.beginPath();
  context.roundRect(x, y, width, HEIGHT, 4);
  context.fill();
  // A tail tells whose flag it is where zones lie close.
  const [rootX, rootY] = [middleX + across * (width / 2 - 1), middleY + down * (HEIGHT / 2 - 1)];
  context.beginPath();
  [[down, across], [across, down], [-down, -across]]
    .forEach(([dx, dy]) => context.lineTo(rootX + dx * TAIL_PIXELS, rootY + dy * TAIL_PIXELS));
  context.fill();
  context.fillStyle = colour(`on-${status}`);
  context.fillText(text, middleX, middleY + 1);
}
