// Puts a world on the map: background, zones, entities, the legend and the pointer's coordinates.
import {request} from './api.js';
import {byId, make, setText, showList, throttled} from './dom.js';
import {EntityPainter} from './paint_entities.js';
import {paintGrid} from './paint_grid.js';
import {paintLabel, placeLabels} from './paint_labels.js';
import {paintAlarm, paintZone} from './paint_zones.js';
import {reserveLooks, swatch} from './theme.js';
import {lastingToast} from './toast.js';
import {toLatLng, toPoint} from './view.js';
import {boxOf} from './world.js';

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
  /** @param {import('./world.js').World} world @param {import('./view.js').View} view */
  constructor(world, view) {
    this.world = world;
    this.view = view;
    this.hiddenZone = null;
    this.labels = [];
    this.intruders = new Set();
    this.statuses = '';
    const entities = new EntityPainter();
    const redrawGround = view.addLayer('zones', (context, frame) => this.paintGround(context, frame));
    const redrawAlarms = view.addLayer('alarms', (context, frame) => this.paintAlarms(context, frame));
    this.redrawEntities =
      view.addLayer('entities', (context, frame) => entities.paint(context, frame, this.intruders, this.labels));
    const redrawFlags = view.addLayer('flags',
      context => this.labels.filter(label => label.status).forEach(label => paintLabel(context, label)));
    this.redrawAlarms = () => [redrawAlarms, redrawFlags].forEach(redraw => redraw());
    this.redrawZones = () => [redrawGround, this.redrawAlarms].forEach(redraw => redraw());

    world.on('zones', () => {
      reserveLooks(world.namedFactions);
      this.redrawZones();
    });
    world.on('alarms', throttled(() => this.followAlarms(), 200));
    world.on('entities', () => {
      reserveLooks(world.factions());
      entities.update(world.entities, view.frame().scale);
      this.redrawEntities();
      showLegend(world);
    });
    world.on('background', () => this.showBackground());
    view.map.on('mousemove', ({latlng}) => setText(byId('pointer'), view.rounded(toPoint(latlng)).join(', ')));
    view.map.on('mouseout', () => setText(byId('pointer'), ''));
    byId('zoom-fit').onclick = () => this.showAll();
  }

  /** Leaves out the zone that is being edited. @param {?string} id */
  hideZone(id) {
    this.hiddenZone = id;
    this.redrawZones();
  }

  showAll() {
    const {zones, entities, background} = this.world;
    const points = zones.size ? [...zones.values()].flatMap(zone => zone.box) :
      background || [...entities.values()].map(entity => entity.at);
    this.view.fit(points.length ? boxOf(points) : [[0, 0], [1000, 1000]], 0.82);
  }

  zonesIn(frame) {
    return [...this.world.zones.values()].filter(zone => zone.id !== this.hiddenZone && frame.shows(zone.box));
  }

  paintGround(context, frame) {
    paintGrid(context, frame, !this.image);
    const zones = this.zonesIn(frame);
    this.view.isCrowded = zones.length > CROWDED_ZONES;
    zones.forEach(zone => paintZone(context, frame, zone, this.view.isCrowded));
  }

  paintAlarms(context, frame) {
    for (const {zone: id, status} of this.world.alarms.values()) {
      const zone = this.world.zones.get(id);
      if (zone && frame.shows(zone.box)) paintAlarm(context, frame, zone, status);
    }
    // Names go under the entities, and flags over them.
    this.labels = placeLabels(context, frame, this.zonesIn(frame), this.world.alarms, controlBoxes());
    this.labels.filter(label => !label.status).forEach(label => paintLabel(context, label));
  }

  followAlarms() {
    const alarms = [...this.world.alarms.values()];
    const statuses = JSON.stringify(alarms.map(alarm => [alarm.zone, alarm.status]).sort());
    if (statuses !== this.statuses) this.redrawAlarms();
    this.statuses = statuses;
    this.intruders = new Set(alarms.flatMap(alarm => alarm.intruders.map(each => each.entity)));
    this.redrawEntities();
  }

  async showBackground() {
    const bounds = this.world.background;
    const fail = () => lastingToast('The background image could not be loaded.');
    const url = bounds && await fetchBackground(this.world).catch(fail);
    if (this.image) URL.revokeObjectURL(this.image.remove().getElement().src);
    this.image = url && L.imageOverlay(url, bounds.map(toLatLng)).on('error', fail).addTo(this.view.map);
    this.redrawZones();
  }
}
