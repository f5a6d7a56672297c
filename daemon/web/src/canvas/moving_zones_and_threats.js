// The canvas of zones that follow an entity, of captures under way, and of inbound enemies.
import {describeControl, shareCaptured} from '../common/describe.js';
import {middle, minus, plus} from '../common/geometry.js';
import {colour, font, lookOf} from '../common/theme.js';
import {placedAt} from '../data/world.js';
import {Glide} from './glide.js';
import {paintHaloed, paintLabel, placeLabels} from './paint_labels.js';
import {paintInbound} from './paint_tracks.js';
import {paintAlarm, paintZone} from './paint_zones.js';

const DIAL_PIXELS = 15;
const INBOUND_MAX = 50;

function paintControl(context, [x, y], state) {
  const arc = (tint, share, dashes) => {
    context.strokeStyle = colour(tint);
    context.setLineDash(dashes);
    context.beginPath();
    context.arc(x, y, DIAL_PIXELS, -Math.PI / 2, (2 * share - 0.5) * Math.PI);
    context.stroke();
  };
  context.lineWidth = 9;
  arc('ground', 1, []);
  context.lineWidth = 5;
  arc('edge', 1, []);
  if (state.capture) arc(lookOf(state.capture.faction).tint, shareCaptured(state.capture), []);
  else arc('alarm', 1, [6, 6]);
  context.setLineDash([]);
  Object.assign(context, {font: font(650, 11.5), textAlign: 'center', textBaseline: 'middle'});
  paintHaloed(context, describeControl(state), x, y + DIAL_PIXELS + 14);
}

// Holds a zone that follows, whichever way it is turned.
function sweptBox({box}, anchor) {
  const reach = Math.SQRT2 * Math.max(...box.flat().map(Math.abs));
  return [minus(anchor, [reach, reach]), plus(anchor, [reach, reach])];
}

export class MovingZonesAndThreats {
  /**
   * @param {Pick<import('../main.js').Page, 'world'|'view'|'recording'>} page
   * @param {import('./scene.js').Scene} scene
   */
  constructor({world, view, recording}, scene) {
    Object.assign(this, {world, recording, scene, glides: new Map(), inbound: [], disputed: []});
    this.redraw = view.addLayer('live', (context, frame) => this.paint(context, frame),
      () => this.glides.size + this.inbound.length + this.disputed.length > 0);
    world.on('entities states', () => this.update(view.frame().scale));
  }

  update(scale) {
    const {world} = this;
    const now = performance.now();
    this.glides = new Map([...world.placements].map(([id, {pos}]) => [id, this.glides.get(id) || new Glide(pos, now)]));
    this.glides.forEach((glide, id) => glide.moveTo(world.placements.get(id).pos, now, scale));
    this.disputed = [...world.states.values()].filter(describeControl);
    const moment = world.now;
    const hasArrived = ({zone, entity}) => (world.stateOf(zone).present || []).some(each => each.entity === entity);
    this.inbound = this.recording.marks
      .filter(({type, at, eta}) => type === 'inbound' && moment < at + 1000 * eta && (at <= moment || !world.isPast))
      .filter(event => world.entities.has(event.entity) && !hasArrived(event)).slice(-INBOUND_MAX);
    this.redraw();
  }

  paint(context, frame) {
    const {world, scene} = this;
    const {alarms} = world;
    const now = performance.now();
    const isNearView = ([id, {to}]) => world.zones.has(id) && frame.shows(sweptBox(world.zones.get(id), to));
    const moving = new Map([...this.glides].filter(isNearView).map(([id, glide]) =>
      [id, placedAt(world.zones.get(id), {...world.placements.get(id), pos: glide.at(now)})]));
    const shown = [...moving.values()].filter(zone => zone.id !== scene.hiddenZone && frame.shows(zone.box));
    for (const zone of shown) {
      paintZone(context, frame, zone, {isDisarmed: world.stateOf(zone.id).armed === false});
      if (alarms.has(zone.id)) paintAlarm(context, frame, zone, alarms.get(zone.id).status);
    }
    placeLabels(context, frame, shown, world, [...scene.labels]).forEach(label => paintLabel(context, label));

    const zoneNow = id => moving.get(id) || world.onGround(id);
    for (const state of this.disputed.filter(({zone}) => zoneNow(zone))) {
      paintControl(context, frame.toScreen(middle(...zoneNow(state.zone).box)), state);
    }
    for (const {zone, entity, pos, at, eta} of this.inbound.filter(event => zoneNow(event.zone))) {
      const seconds = Math.max(0, eta - Math.max(0, world.now - at) / 1000);
      paintInbound(context, frame,
        {warnedAt: world.ground(pos), at: scene.shownAt(entity), zone: zoneNow(zone), seconds});
    }
    return [...this.glides.values()].some(glide => glide.isMoving(now)) || (this.inbound.length > 0 && scene.isMoving);
  }
}
