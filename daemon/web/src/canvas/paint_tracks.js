// Where entities have been in a recording, and where inbound ones are heading.
import {distance} from '../common/geometry.js';
import {colour, font, lookOf} from '../common/theme.js';
import {paintHaloed} from './paint_labels.js';

/** @typedef {import('../common/geometry.js').Point} Point */

const TRACKS_MAX = 400;
// A step this many times as long as both its neighbours, and this far, is taken for a teleport.
const TELEPORT_RATIO = 4;
const TELEPORT_UNITS = 100;
const ARROW_PIXELS = 8;

function traceTrack(context, frame, points) {
  const steps = points.map((point, i) => (i ? distance(point, points[i - 1]) : 0));
  context.beginPath();
  points.forEach((point, i) => {
    const beside = Math.max(steps[i - 1], steps[i + 1] || 0);
    const isTeleport = points.length > 2 && steps[i] > Math.max(TELEPORT_UNITS, TELEPORT_RATIO * beside);
    context[isTeleport ? 'moveTo' : 'lineTo'](...frame.toScreen(point));
  });
}

/**
 * @param {CanvasRenderingContext2D} context @param {import('./view.js').Frame} frame
 * @param {Map<string, import('../data/world.js').Entity>} entities
 * @param {{entities: Map<string, import('../data/world.js').Entity>}[]} samples earlier ones, oldest first
 * @param {?string} chosen an id, whose track is heavier, and drawn in any crowd
 */
export function paintTracks(context, frame, entities, samples, chosen) {
  const inSight = [...entities.values()].filter(({at}) => frame.shows([at, at]));
  for (const {id, faction, at} of inSight.filter(each => inSight.length <= TRACKS_MAX || each.id === chosen)) {
    const earlier = samples.filter(sample => sample.entities !== entities && sample.entities.has(id))
      .map(sample => sample.entities.get(id).at);
    traceTrack(context, frame, [...earlier, at]);
    context.strokeStyle = colour(lookOf(faction).tint);
    [context.globalAlpha, context.lineWidth] = id === chosen ? [1, 2.5] : [0.45, 1.25];
    context.stroke();
  }
  context.globalAlpha = 1;
}

/**
 * @param {CanvasRenderingContext2D} context @param {import('./view.js').Frame} frame
 * @param {{warnedAt: Point, at: Point, zone: import('../data/world.js').Zone, seconds: number}} inbound
 */
export function paintInbound(context, frame, {warnedAt, at, zone, seconds}) {
  const nearest = (zone.band.length ? zone.band : zone.edge).flat(2)
    .reduce((best, point) => (distance(point, at) < distance(best, at) ? point : best));
  const [start, now, end] = [warnedAt, at, nearest].map(frame.toScreen);
  context.strokeStyle = context.fillStyle = colour('inbound');
  context.lineWidth = 2;
  for (const [from, to, dashes] of [[start, now, []], [now, end, [6, 5]]]) {
    context.setLineDash(dashes);
    context.beginPath();
    context.moveTo(...from);
    context.lineTo(...to);
    context.stroke();
  }
  context.setLineDash([]);
  const angle = Math.atan2(now[1] - end[1], now[0] - end[0]);
  context.beginPath();
  context.moveTo(...end);
  [-0.5, 0.5].forEach(turn =>
    context.lineTo(end[0] + ARROW_PIXELS * Math.cos(angle + turn), end[1] + ARROW_PIXELS * Math.sin(angle + turn)));
  context.fill();
  Object.assign(context, {font: font(650, 11.5), textAlign: 'center', textBaseline: 'middle'});
  paintHaloed(context, `inbound, ${Math.ceil(seconds)} s`, now[0], now[1] - 18, 'inbound');
}
