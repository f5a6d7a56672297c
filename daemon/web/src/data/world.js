// What the page knows of the world that is open, now or at a past moment. Other modules read its
// fields, and listen for its topics: opened, loaded, moment, zones, background, states and entities.
import {boxOf, plus, turned} from '../common/geometry.js';
import {EventEmitter} from '../common/event_emitter.js';
import {daemonNow} from './api.js';

/** @typedef {import('../common/geometry.js').Point} Point */
/** @typedef {{id: string, title: string, owner: ?string, spec: object, edge: Point[][][],
 *             band: Point[][][], box: [Point, Point]}} Zone `spec` is in the zone file's form.
 *  The lines of a zone that follows are about its anchor */
/** @typedef {{id: string, faction: ?string, at: Point, height: ?number, kind: ?string,
 *             label: ?string, heading: ?number}} Entity */

/** @param {object} spec @param {{edge: Point[][][], band: Point[][][]}} lines @returns {Zone} */
export function zoneOf(spec, {edge, band}) {
  const box = boxOf((band.length ? band : edge).flat(2));
  return {id: spec.id, title: spec.name || spec.id, owner: spec.owner || null, spec, edge, band, box};
}

/** @param {Zone} zone @param {{pos: Point, heading: number}} placement @returns {Zone} on the ground */
export function placedAt(zone, {pos, heading}) {
  const place = parts => parts.map(rings => rings.map(ring => ring.map(at => plus(pos, turned(at, heading)))));
  return zoneOf(zone.spec, {edge: place(zone.edge), band: place(zone.band)});
}

// Schedules are written in the zone file's time zone, which the browser may not share or even know.
function clockOf(timeZone) {
  const style = {weekday: 'short', hour: '2-digit', minute: '2-digit', hourCycle: 'h23'};
  const own = new Intl.DateTimeFormat(undefined, style);
  if (!timeZone || timeZone === own.resolvedOptions().timeZone) return own;
  try {
    return new Intl.DateTimeFormat(undefined, {...style, timeZone, timeZoneName: 'short'});
  } catch (_) {
    return own;
  }
}

const mapOf = object => new Map(Object.entries(object || {}));

export class World extends EventEmitter {
  /** @param {import('./all_worlds.js').AllWorlds} allWorlds @param {string[]} rights */
  constructor(allWorlds, rights) {
    super();
    this.allWorlds = allWorlds;
    this.hasEditRight = rights.includes('edit');
    this.open(null);
  }

  /** @param {?string} name null for none, as in the overview */
  open(name) {
    this.name = name;
    this.isLoaded = false;
    /** @type {?Error} why the daemon will not show this world */
    this.refusal = null;
    /** @type {?number} the moment shown, in Unix ms; null for the present */
    this.at = null;
    // Grows with each change of world, or between past and present, so that late replies can be dropped.
    this.generation = (this.generation || 0) + 1;
    /** @type {?[Point, Point]} */
    this.background = null;
    /** Grows with each new mission. */
    this.resets = 0;
    this.readZones({zones: [], factions: {}}, null);
    /** @type {Map<string, object>} each zone as the op `state` gives it, by id */
    this.states = new Map();
    this.isAbridged = false;
    /** @type {Map<string, Entity>} */
    this.entities = new Map();
    this.entityTotal = 0;
    /** @type {Map<string, {pos: Point, heading: number}>} by the id of a zone that follows */
    this.placements = new Map();
    ['opened', 'moment', 'background', 'zones', 'states', 'entities'].forEach(topic => this.emit(topic));
  }

  /** @param {?number} at */
  setMoment(at) {
    if ((at === null) !== (this.at === null)) {
      this.generation++;
      this.revision = null;
    }
    this.at = at;
    this.emit('moment');
  }

  get isPast() {
    return this.at !== null;
  }

  /** The moment shown, in Unix ms. */
  get now() {
    return this.isPast ? this.at : daemonNow();
  }

  get canEdit() {
    return this.hasEditRight && this.isLoaded && !this.isPast;
  }

  /** @returns {Map<string, {zone: string, status: string}>} those open at the moment shown, by zone id */
  get alarms() {
    if (this.isPast) return new Map([...this.states].filter(([, state]) => state.episode));
    return this.allWorlds.byName.has(this.name) ? this.allWorlds.byName.get(this.name).alarms : new Map();
  }

  /** Whether the relations leave no way for any zone to raise an alarm. */
  get hasNoEnemies() {
    const hasEnemies = ({enemies, others}) => (enemies || []).length > 0 || others === 'enemy';
    return this.zones.size > 0 && !Object.values(this.relations).some(hasEnemies) &&
      ![...this.zones.values()].some(zone => zone.spec.deny);
  }

  /** @param {number[]} pos in the game's axes @returns {Point} */
  ground(pos) {
    return [pos[0], pos.length === 3 && this.up === 'y' ? pos[2] : pos[1]];
  }

  /** @param {string} id @returns {string} */
  titleOf(id) {
    return this.zones.has(id) ? this.zones.get(id).title : id;
  }

  /** @param {string} id @returns {object} empty if nothing is known of the zone */
  stateOf(id) {
    return this.states.get(id) || {};
  }

  /** @param {string} id @returns {?Zone} where it is now; null if there is none, or its anchor is unknown */
  onGround(id) {
    const zone = this.zones.get(id);
    if (!zone || !zone.spec.follow) return zone || null;
    return this.placements.has(id) ? placedAt(zone, this.placements.get(id)) : null;
  }

  /** @returns {string[]} every faction that the zones or the entities name */
  factions() {
    const seen = [...this.entities.values()].map(entity => entity.faction);
    return [...new Set([...this.namedFactions, ...seen])].filter(Boolean).sort();
  }

  readZones(reply, revision) {
    this.revision = revision;
    this.up = reply.up;
    /** @type {Map<string, Zone>} */
    this.zones = new Map(reply.zones.map((spec, i) => [spec.id, zoneOf(spec, reply.outlines[i])]));
    /** @type {Map<string, string>} added, changed, deleted or pinned, by zone id */
    this.edited = new Map([...mapOf(reply.edited), ...(reply.pinned || []).map(id => [id, 'pinned'])]);
    /** @type {Map<string, string>} for `expect`, by zone id */
    this.versions = mapOf(reply.versions);
    /** @type {Map<string, {lasting?: object, transient?: object}>} for `zone.restore`, by zone id */
    this.edits = mapOf(reply.edits);
    /** @type {Map<string, object>} what each zone with transient edits will be without them, unless it ends too */
    this.lastingZones = mapOf(reply.lasting_zones);
    /** The zone file's `factions`, as they are in force. */
    this.relations = reply.factions;
    this.relationEdits = reply.relation_edits || [];
    this.schedules = Object.keys(reply.schedules || {});
    this.scheduleClock = clockOf(reply.timezone);
    const listed = Object.values(reply.factions).flatMap(Object.values).filter(Array.isArray).flat();
    const named = [...Object.keys(reply.factions), ...reply.zones.map(spec => spec.owner), ...listed];
    this.namedFactions = [...new Set(named)].filter(name => name && name !== '*');
  }

  /** @param {object} reply to `zones` or `past`, with outlines @param {string} revision */
  takeZones(reply, revision) {
    this.readZones(reply, revision);
    this.emit('zones');
  }

  /** @param {Array[]} rows as in `positions` @returns {Map<string, Entity>} */
  entitiesOf(rows) {
    return new Map(rows.map(([id, faction, ...pos]) => {
      const {kind, label, heading} = typeof pos[pos.length - 1] === 'object' ? pos.pop() : {};
      const height = pos.length === 3 ? pos[this.up === 'y' ? 1 : 2] : null;
      return [id, {id, faction, at: this.ground(pos), height, kind, label, heading}];
    }));
  }

  /** @param {object} reply to `entities` or `past` */
  takeEntities(reply) {
    this.entities = this.entitiesOf(reply.entities);
    this.entityTotal = reply.total;
    this.placements = mapOf(reply.placed);
    this.emit('entities');
  }

  /** @param {object[]} zones a world's, from `state` or `past` @param {boolean} isAbridged */
  takeStates(zones, isAbridged) {
    this.states = new Map(zones.map(state => [state.zone, state]));
    this.isAbridged = isAbridged;
    this.emit('states');
  }
}
