// Puts a world on the map: background, zones, entities, the legend and the pointer's coordinates.
import {byId, make, setText, showList, throttled} from '../common/dom.js';
import {boxOf} from '../common/geometry.js';
import {swatch} from '../common/theme.js';
import {lastingToast} from '../common/toast.js';
import {request} from '../data/api.js';
import {MovingZonesAndThreats} from './moving_zones_and_threats.js';
import {EntityPainter} from './paint_entities.js';
import {paintGrid} from './paint_grid.js';
import {paintLabel, placeLabels} from './paint_labels.js';
import {paintTracks} from './paint_tracks.js';
import {paintAlarm, paintZone} from './paint_zones.js';
import {toLatLng, toPoint} from './view.js';

const LEGEND_MAX = 8;
const CROWDED_ZONES = 100;

function showLegend(world) {
  const counts = new Map([...world.zones.values()].filter(zone => zone.owner).map(zone => [zone.owner, 0]));
  world.entities.forEach(({faction}) => counts.set(faction, (counts.get(faction) || 0) + 1));
  const rows = [...counts].sort((a, b) => b[1] - a[1]).slice(0, LEGEND_MAX)
    .sort(([a], [b]) => !a - !b || String(a).localeCompare(b));
  if (world.entityTotal > world.entities.size) rows.push([undefined, world.entityTotal - world.entities.size]);
  showList(byId('legend'), rows, JSON.stringify, ([faction, count]) => (faction === undefined ?
    make('li', {}, make('span', {}, `${count} more not drawn`)) :
    make('li', {}, swatch(faction), make('bdi', {}, faction || 'no faction'), make('span', {}, `${count}`))));
}

function controlBoxes() {
  return ['zoom', 'tools', 'legend'].map(byId)
    .map(card => ({x: card.offsetLeft, y: card.offsetTop, width: card.offsetWidth, height: card.offsetHeight}));
}

async function fetchBackground(world) {
  const response = await request(`background?${new URLSearchParams({world: world.name})}`);
  if (!response.ok) throw new Error(response.statusText);
  return URL.createObjectURL(await response.blob());
}

export class Scene {
  /** @param {Pick<import('../main.js').Page, 'world'|'view'|'recording'|'playback'>} page */
  constructor(page) {
    const {world, view, playback} = page;
    Object.assign(this, {world, view, hiddenZone: null, chosen: null, labels: [], intruders: new Set()});
    // What the two canvases of zones were last painted for.
    Object.assign(this, {statuses: '', disarmed: '', isMoving: false});
    this.entities = new EntityPainter();
    const redrawGround = view.addLayer('zones', (context, frame) => this.paintGround(context, frame));
    const redrawAlarms = view.addLayer('alarms', (context, frame) => this.paintAlarms(context, frame));
    const redrawTracks = view.addLayer('tracks',
      (context, frame) => paintTracks(context, frame, world.entities, playback.samples, this.chosen),
      () => world.isPast);
    const live = new MovingZonesAndThreats(page, this);
    const redrawDots = view.addLayer('entities', (context, frame) => this.paintEntities(context, frame));
    const redrawFlags = view.addLayer('flags',
      context => this.labels.filter(label => label.status).forEach(label => paintLabel(context, label)),
      () => this.labels.some(label => label.status));
    this.redrawEntities = () => [redrawTracks, redrawDots].forEach(redraw => redraw());
    this.redrawAlarms = () => [redrawAlarms, live.redraw, redrawFlags].forEach(redraw => redraw());
    this.redrawZones = () => [redrawGround, this.redrawAlarms].forEach(redraw => redraw());

    world.on('zones', this.redrawZones);
    const followStates = throttled(() => this.followStates(), 200);
    world.on('states', followStates);
    world.allWorlds.on('change', followStates);
    playback.on('change', redrawTracks);
    world.on('entities', () => {
      this.entities.update(world.entities, view.frame().scale);
      this.redrawEntities();
      showLegend(world);
    });
    world.on('background', () => this.showBackground());
    view.map.on('mousemove',
      ({latlng}) => view.isPanning || setText(byId('pointer'), view.rounded(toPoint(latlng)).join(', ')));
    view.map.on('mouseout', () => setText(byId('pointer'), ''));
    byId('zoom-fit').onclick = () => this.showAll();
  }

  /** Marks one entity. @param {?string} id */
  choose(id) {
    this.chosen = id;
    this.redrawEntities();
  }

  /** @param {string} id of an entity of the world @returns {import('../common/geometry.js').Point} where it is drawn */
  shownAt(id) {
    return this.entities.dots.get(id).glide.at(performance.now());
  }

  /** Leaves out the zone that is being edited. @param {?string} id */
  hideZone(id) {
    this.hiddenZone = id;
    this.redrawZones();
  }

  showAll() {
    const {world} = this;
    const zones = [...world.zones.keys()].map(id => world.onGround(id)).filter(Boolean);
    const points = zones.length ? zones.flatMap(zone => zone.box) :
      world.background || [...world.entities.values()].map(entity => entity.at);
    this.view.fit(points.length ? boxOf(points) : [[0, 0], [1000, 1000]], 0.82);
  }

  // Zones that follow have a canvas of their own.
  fixedZonesIn(frame) {
    return [...this.world.zones.values()].filter(zone => !zone.spec.follow && frame.shows(zone.box));
  }

  paintGround(context, frame) {
    paintGrid(context, frame, !this.image);
    const zones = this.fixedZonesIn(frame).filter(zone => zone.id !== this.hiddenZone);
    const isCrowded = this.view.isCrowded = zones.length > CROWDED_ZONES;
    for (const zone of zones) {
      paintZone(context, frame, zone, {isCrowded, isDisarmed: this.world.stateOf(zone.id).armed === false});
    }
  }

  paintAlarms(context, frame) {
    const {alarms} = this.world;
    const zones = this.fixedZonesIn(frame);
    zones.filter(({id}) => alarms.has(id))
      .forEach(zone => paintAlarm(context, frame, zone, alarms.get(zone.id).status));
    // Names go under the entities, and flags over them.
    const named = zones.filter(({id}) => id !== this.hiddenZone);
    this.labels = placeLabels(context, frame, named, this.world, controlBoxes());
    this.labels.filter(label => !label.status).forEach(label => paintLabel(context, label));
  }

  paintEntities(context, frame) {
    const {intruders, chosen, labels} = this;
    this.isMoving = this.entities.paint(context, frame, {intruders, chosen, labels, hasTrails: !this.world.isPast});
    return this.isMoving;
  }

  // Zones are slow to paint, so only a change that shows asks for it.
  followStates() {
    const {alarms} = this.world;
    const states = [...this.world.states.values()];
    const statuses = JSON.stringify([...alarms.values()].map(alarm => [alarm.zone, alarm.status]).sort());
    const disarmed = JSON.stringify(states.filter(({armed}) => !armed).map(each => [each.zone, each.armed_changes_at]));
    if (disarmed !== this.disarmed) this.redrawZones();
    if (statuses !== this.statuses) this.redrawAlarms();
    Object.assign(this, {statuses, disarmed});
    const present = states.filter(({zone}) => alarms.has(zone)).flatMap(state => state.present);
    this.intruders = new Set(present.filter(each => each.intruder).map(each => each.entity));
    this.redrawEntities();
  }

  async showBackground() {
    const bounds = this.world.background;
    const fail = () => lastingToast('The background image could not be loaded.');
    const url = bounds && await fetchBackground(this.world).catch(fail);
    if (bounds !== this.world.background) {
      URL.revokeObjectURL(url);
      return;
    }
    if (this.image) URL.revokeObjectURL(this.image.remove().getElement().src);
    this.image = url && L.imageOverlay(url, bounds.map(toLatLng)).on('error', fail).addTo(this.view.map);
    this.redrawZones();
  }
}
