// Zones and their bands. An alarm has a heavy band, and a breach is hatched as well.
import {colour, lookOf} from '../common/theme.js';

/** @typedef {import('../data/world.js').Zone} Zone */

// A zone in alarm that is drawn smaller than this is framed by its status's mark, of this radius.
export const HALO_PIXELS = 17;
const HALOES = {alarm: [[0, -1.2], [1.1, 0.7], [-1.1, 0.7]], breach: [[0, -1.1], [1.1, 0], [0, 1.1], [-1.1, 0]]};
const HATCH_PIXELS = 8;

const thinned = new WeakMap();

// Leaves out points that the eye could not tell apart, which is most of a distant circle.
function thin(zone, scale) {
  const isLarge = (zone.box[1][0] - zone.box[0][0]) * scale > 2 * HALO_PIXELS;
  const tolerance = 2 ** Math.floor(Math.log2((isLarge ? 0.12 : 0.4) / scale));
  if (!thinned.has(zone) || thinned.get(zone).tolerance !== tolerance) {
    const ringsOf = parts => parts.flat().map(ring => L.LineUtil.simplify(ring.map(([x, y]) => ({x, y})),
      tolerance));
    thinned.set(zone, {tolerance, edge: ringsOf(zone.edge), band: ringsOf(zone.band)});
  }
  return thinned.get(zone);
}

function trace(context, {left, top, scale}, rings) {
  context.beginPath();
  for (const ring of rings) {
    ring.forEach(({x, y}, i) => context[i ? 'lineTo' : 'moveTo']((x - left) * scale, (top - y) * scale));
    context.closePath();
  }
}

function ink(context, tint, {fill, line, width}) {
  context.fillStyle = context.strokeStyle = colour(tint);
  context.globalAlpha = fill;
  if (fill) context.fill('evenodd');
  context.globalAlpha = line;
  context.lineWidth = width;
  context.stroke();
  context.globalAlpha = 1;
}

let hatch = {};

function hatching(context) {
  if (hatch.colour !== colour('breach')) {
    const tile = Object.assign(document.createElement('canvas'), {width: HATCH_PIXELS, height: HATCH_PIXELS});
    const pen = tile.getContext('2d');
    pen.fillStyle = `${colour('breach')}70`;
    for (let x = 0; x < HATCH_PIXELS; x++) {
      [0, 1].forEach(shift => pen.fillRect((x + shift) % HATCH_PIXELS, HATCH_PIXELS - 1 - x, 1, 1));
    }
    hatch = {colour: colour('breach'), pattern: context.createPattern(tile, 'repeat')};
  }
  return hatch.pattern;
}

/**
 * @param {CanvasRenderingContext2D} context @param {import('./view.js').Frame} frame
 * @param {Zone} zone
 * @param {{isDisarmed?: boolean, isCrowded?: boolean}} style in a crowd, hairlines are clearer and quicker to draw
 */
export function paintZone(context, frame, zone, {isDisarmed, isCrowded}) {
  const {edge, band} = thin(zone, frame.scale);
  const {tint} = lookOf(zone.owner);
  const isOff = zone.spec.enabled === false;
  const strength = isOff ? 0 : isDisarmed ? 0.3 : 1;
  context.setLineDash(isOff ? [6, 5] : isDisarmed ? [2, 3] : []);
  trace(context, frame, band);
  ink(context, tint, {fill: strength * 0.06, line: 0.4, width: 1});
  trace(context, frame, edge);
  // A zone without a band is often a wide area over others, so it is fainter.
  const fill = band.length ? 0.2 : 0.07;
  ink(context, tint, {fill: strength * fill, line: isOff ? 0.6 : 1, width: isCrowded ? 1 : 1.5});
  context.setLineDash([]);
}

/**
 * @param {CanvasRenderingContext2D} context @param {import('./view.js').Frame} frame
 * @param {Zone} zone @param {string} status "alarm" or "breach"
 */
export function paintAlarm(context, frame, zone, status) {
  const {edge, band} = thin(zone, frame.scale);
  const [[left, bottom], [right, top]] = zone.box.map(frame.toScreen);
  if (Math.max(right - left, bottom - top) < 2 * HALO_PIXELS) {
    context.beginPath();
    HALOES[status].forEach(([x, y]) =>
      context.lineTo((left + right) / 2 + x * HALO_PIXELS, (top + bottom) / 2 + y * HALO_PIXELS));
    context.closePath();
  } else {
    trace(context, frame, band.length ? band : edge);
  }
  ink(context, status, {fill: 0.1, line: 1, width: 2.5});
  if (status === 'breach') {
    trace(context, frame, edge);
    context.fillStyle = hatching(context);
    context.fill('evenodd');
  }
}
