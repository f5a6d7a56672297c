// Entities, gliding from one reported position to the next.
import {nameOf} from '../common/format.js';
import {between} from '../common/geometry.js';
import {colour, font, lookOf} from '../common/theme.js';
import {Glide} from './glide.js';
import {reserveBox, paintHaloed, shortened} from './paint_labels.js';

const TRAIL_POINTS = 10;
const TRAIL_PIXELS = 28;
const TRAIL_MS = 6000;
// By how many are in sight.
const LARGE_MAX = 100;
const TRAILED_MAX = 300;
const CROWD_FROM = 600;
const ALL_NAMED_MAX = 12;
const NAMES_MAX = 24;
const SPRITE_PIXELS = 22;
const CHOSEN_PIXELS = 12;
const RING_CELL_PIXELS = 5;
const CORNERS = {
  diamond: [[0, -1.3], [1.3, 0], [0, 1.3], [-1.3, 0]],
  square: [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
  triangle: [[0, -1.3], [1.25, 0.95], [-1.25, 0.95]],
  wedge: [[0, 1.3], [1.25, -0.95], [-1.25, -0.95]],
};

const sprites = new Map();

function spriteOf({tint, shape}, radius, hasRing) {
  const key = `${colour(tint)}${shape}${radius}${hasRing}${devicePixelRatio}`;
  if (sprites.has(key)) return sprites.get(key);
  const size = Math.ceil((hasRing ? SPRITE_PIXELS : 3 * radius + 2) * devicePixelRatio);
  const sprite = new OffscreenCanvas(size, size);
  const pen = sprite.getContext('2d');
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, size / 2, size / 2);
  if (shape === 'circle') pen.arc(0, 0, radius, 0, 2 * Math.PI);
  else CORNERS[shape].forEach(([x, y]) => pen.lineTo(x * radius, y * radius));
  pen.closePath();
  Object.assign(pen, {fillStyle: colour(tint), strokeStyle: colour('ground'), lineWidth: 2});
  pen.lineJoin = 'round';
  pen.stroke();
  pen.fill();
  if (hasRing) {
    Object.assign(pen, {strokeStyle: colour('text'), lineWidth: 1.25});
    pen.beginPath();
    pen.arc(0, 0, 2 * radius + 0.5, 0, 2 * Math.PI);
    pen.stroke();
  }
  sprites.set(key, {image: sprite.transferToImageBitmap(), half: size / 2 / devicePixelRatio});
  return sprites.get(key);
}

function paintTrails(context, frame, shown, now) {
  context.globalAlpha = 0.35;
  context.lineWidth = 1.5;
  for (const {dot, x, y} of shown) {
    context.strokeStyle = colour(lookOf(dot.entity.faction).tint);
    context.beginPath();
    context.moveTo(x, y);
    let [end, room] = [[x, y], TRAIL_PIXELS];
    for (const step of dot.trail.filter(each => now - each.left < TRAIL_MS)) {
      const next = frame.toScreen(step.at);
      const length = Math.hypot(next[0] - end[0], next[1] - end[1]);
      end = between(end, next, length > room ? room / length : 1);
      context.lineTo(...end);
      room -= length;
      if (room <= 0) break;
    }
    context.stroke();
  }
  context.globalAlpha = 1;
}

function paintSprites(context, shown, radius) {
  for (const {dot, x, y, hasRing} of shown) {
    const {image, half} = spriteOf(lookOf(dot.entity.faction), radius, hasRing);
    context.drawImage(image, x - half, y - half, 2 * half, 2 * half);
  }
}

// In a crowd no shape could be made out, and a square is far quicker to draw.
function paintSpecks(context, shown) {
  const byTint = new Map();
  for (const each of shown) {
    const {tint} = lookOf(each.dot.entity.faction);
    if (!byTint.has(tint)) byTint.set(tint, []);
    byTint.get(tint).push(each);
  }
  byTint.forEach((group, tint) => {
    context.fillStyle = colour(tint);
    group.forEach(({x, y}) => context.fillRect(Math.round(x) - 2, Math.round(y) - 2, 4, 4));
  });
}

// Rings piled on one another make a blot, so intruders that stand together share one.
function shareRings(intruders) {
  const cells = new Set();
  const cellOf = (x, y) => `${Math.floor(x / RING_CELL_PIXELS)} ${Math.floor(y / RING_CELL_PIXELS)}`;
  const steps = [-RING_CELL_PIXELS, 0, RING_CELL_PIXELS];
  for (const each of intruders) {
    each.hasRing = !cells.has(cellOf(each.x, each.y));
    if (each.hasRing) steps.forEach(dx => steps.forEach(dy => cells.add(cellOf(each.x + dx, each.y + dy))));
  }
}

function paintNames(context, shown, taken) {
  if (!shown.length) return;
  context.font = font(500, 11);
  context.textAlign = 'left';
  context.textBaseline = 'middle';
  for (const {dot: {entity}, x, y} of shown) {
    const name = shortened(nameOf(entity.id, entity.label));
    const box = {x: x + CHOSEN_PIXELS + 3, y: y - 7, width: context.measureText(name).width, height: 14};
    if (reserveBox(taken, box)) paintHaloed(context, name, box.x, y);
  }
}

function paintChosen(context, {x, y}) {
  Object.assign(context, {strokeStyle: colour('accent'), lineWidth: 2.5});
  context.beginPath();
  context.arc(x, y, CHOSEN_PIXELS, 0, 2 * Math.PI);
  context.stroke();
}

export class EntityPainter {
  constructor() {
    /** @type {Map<string, {entity: import('../data/world.js').Entity, glide: Glide, trail: object[]}>} by id */
    this.dots = new Map();
  }

  /** @param {Map<string, import('../data/world.js').Entity>} entities @param {number} scale pixels a unit */
  update(entities, scale) {
    const now = performance.now();
    const old = this.dots;
    this.dots = new Map();
    for (const entity of entities.values()) {
      const dot = old.get(entity.id) || {glide: new Glide(entity.at, now), trail: []};
      const move = dot.glide.moveTo(entity.at, now, scale);
      if (move === 'jump') dot.trail = [];
      if (move === 'glide') dot.trail = [{at: dot.glide.from, left: now}, ...dot.trail].slice(0, TRAIL_POINTS);
      this.dots.set(entity.id, Object.assign(dot, {entity}));
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context @param {import('./view.js').Frame} frame
   * @param {{intruders: Set<string>, chosen: ?string, labels: object[], hasTrails: boolean}} style
   *        `labels` are boxes that names must keep out of
   * @returns {boolean} whether any is still moving
   */
  paint(context, frame, {intruders, chosen, labels, hasTrails}) {
    const now = performance.now();
    const shown = [];
    for (const dot of this.dots.values()) {
      const [x, y] = frame.toScreen(dot.glide.at(now));
      if (x > -10 && y > -10 && x < frame.width + 10 && y < frame.height + 10) {
        shown.push({dot, x, y, isIntruder: intruders.has(dot.entity.id), hasRing: false});
      }
    }
    const isCrowd = shown.length > CROWD_FROM;
    const intruding = shown.filter(each => each.isIntruder);
    shareRings(intruding);
    const ringed = shown.filter(each => each.hasRing);
    const others = shown.filter(each => !each.hasRing);
    const radius = shown.length <= LARGE_MAX ? 4 : 3;
    if (hasTrails && shown.length <= TRAILED_MAX) paintTrails(context, frame, shown, now);
    if (isCrowd) paintSpecks(context, others);
    paintSprites(context, isCrowd ? ringed : [...others, ...ringed], radius);
    const marked = shown.filter(({dot}) => dot.entity.id === chosen);
    marked.forEach(each => paintChosen(context, each));
    const named = shown.length <= ALL_NAMED_MAX ? shown : intruding;
    paintNames(context, [...marked, ...(isCrowd || named.length > NAMES_MAX ? [] : named)], [...labels]);
    return shown.some(({dot}) => dot.glide.isMoving(now));
  }
}
