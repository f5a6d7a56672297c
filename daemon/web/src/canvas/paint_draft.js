// The shape being drawn or edited.
import {ringsOf} from '../common/shapes.js';
import {colour, lookOf} from '../common/theme.js';
import {paintZone} from './paint_zones.js';

function trace(context, frame, rings) {
  context.beginPath();
  for (const ring of rings) {
    ring.forEach((point, i) => context[i ? 'lineTo' : 'moveTo'](...frame.toScreen(point)));
    context.closePath();
  }
}

/**
 * @param {CanvasRenderingContext2D} context @param {import('./view.js').Frame} frame
 * @param {import('../data/world.js').Zone} zone as the daemon would make it
 */
export function paintPreview(context, frame, zone) {
  paintZone(context, frame, zone, {});
  trace(context, frame, zone.band.flat());
  context.strokeStyle = colour(lookOf(zone.owner).tint);
  context.lineWidth = 1.25;
  context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context @param {import('./view.js').Frame} frame
 * @param {import('../common/shapes.js').Shape} shape @param {boolean} isWrong
 * @param {import('../common/geometry.js').Point[]} dots
 */
export function paintDraft(context, frame, shape, isWrong, dots) {
  context.strokeStyle = context.fillStyle = colour(isWrong ? 'breach' : 'accent');
  context.lineWidth = 2;
  trace(context, frame, ringsOf(shape));
  context.setLineDash(isWrong ? [6, 4] : []);
  context.stroke();
  context.setLineDash([]);
  context.globalAlpha = 0.08;
  context.fill('evenodd');
  context.globalAlpha = 1;
  for (const dot of dots) {
    context.beginPath();
    context.arc(...frame.toScreen(dot), 4, 0, 2 * Math.PI);
    context.fill();
  }
}

/**
 * @param {CanvasRenderingContext2D} context @param {import('./view.js').Frame} frame
 * @param {import('../common/geometry.js').Point[]} crossings
 */
export function paintCrossings(context, frame, crossings) {
  for (const [x, y] of crossings.map(frame.toScreen)) {
    context.fillStyle = colour('breach');
    context.beginPath();
    context.arc(x, y, 10, 0, 2 * Math.PI);
    context.fill();
    Object.assign(context, {strokeStyle: colour('on-breach'), lineWidth: 2.5});
    context.beginPath();
    for (const side of [-4, 4]) {
      context.moveTo(x - 4, y + side);
      context.lineTo(x + 4, y - side);
    }
    context.stroke();
  }
}
