// What the page knows of one world. Other modules read its fields, and listen for its topics:
// zones, background, alarms, entities, link, worlds and event.

/** @typedef {[number, number]} Point on the ground */
/** @typedef {{id: string, title: string, owner: ?string, spec: object, edge: Point[][][],
 *             band: Point[][][], box: [Point, Point]}} Zone `spec` is in the zone file's form */
/** @typedef {{zone: string, status: string, episode: number, since: ?number, intruders: object[]}} Alarm */
/** @typedef {{id: string, faction: ?string, at: Point, height: ?number, kind: ?string,
 *             label: ?string}} Entity */

/** @param {Point[]} points @returns {[Point, Point]} the lower left and upper right corners */
export function boxOf(points) {
  const box = [[Infinity, Infinity], [-Infinity, -Infinity]];
  for (const [x, y] of points) {
    box[0] = [Math.min(box[0][0], x), Math.min(box[0][1], y)];
    box[1] = [Math.max(box[1][0], x), Math.max(box[1][1], y)];
  }
  return box;
}

/** @param {object} spec @param {{edge: Point[][][], band: Point[][][]}} lines @returns {Zone} */
export function zoneOf(spec, {edge, band}) {
  const box = boxOf((band.length ? band : edge).flat(2));
  return {id: spec.id, title: spec.name || spec.id, owner: spec.owner || null, spec, edge, band, box};
}

export class World {
  /** @param {string} name @param {string[]} rights */
  constructor(name, rights) {
    this.name = name;
    this.canEdit = rights.includes('edit');
    this.up = 'y';
    /** @type {Map<string, Zone>} */
    this.zones = new Map();
    /** @type {Map<string, string>} added, changed, deleted or pinned, by zone id */
    this.edited = new Map();
    this.namedFactions = [];
    /** @type {?[Point, Point]} */
    this.background = null;
    /** @type {Map<string, Alarm>} by zone id */
    this.alarms = new Map();
    this.alarmsSeq = 0;
    // Whether the daemon had no room to name every intruder.
    this.isAbridged = false;
    /** @type {Map<string, Entity>} */
    this.entities = new Map();
    this.entityTotal = 0;
    /** @type {?boolean} null until known */
    this.isOnline = null;
    /** @type {Map<string, Error>} by the activity that is failing */
    this.faults = new Map();
    this.isStreaming = false;
    this.reloadErrors = [];
    this.allWorlds = [];
    this.listeners = [];
  }

  /** @param {string} topics separated by spaces @param {Function} listener */
  on(topics, listener) {
    topics.split(' ').forEach(topic => this.listeners.push({topic, listener}));
  }

  /** @param {string} topic @param {...*} details */
  tell(topic, ...details) {
    this.listeners.filter(each => each.topic === topic).forEach(each => each.listener(...details));
  }

  /** @param {number[]} pos in the game's axes @returns {Point} */
  ground(pos) {
    return [pos[0], pos.length === 3 && this.up === 'y' ? pos[2] : pos[1]];
  }

  /** @param {string} id @returns {string} */
  titleOf(id) {
    return this.zones.has(id) ? this.zones.get(id).title : id;
  }

  /** @returns {string[]} every faction that the zones or the entities name */
  factions() {
    const seen = [...this.entities.values()].map(entity => entity.faction);
    return [...new Set([...this.namedFactions, ...seen])].filter(Boolean).sort();
  }

  /** @param {object} reply to `zones`, with outlines */
  takeZones(reply) {
    this.up = reply.up;
    this.zones = new Map(reply.zones.map((spec, i) => [spec.id, zoneOf(spec, reply.outlines[i])]));
    this.edited = new Map([...Object.entries(reply.edited), ...reply.pinned.map(id => [id, 'pinned'])]);
    const listed = Object.values(reply.factions).flatMap(Object.values).filter(Array.isArray).flat();
    const named = [...Object.keys(reply.factions), ...reply.zones.map(spec => spec.owner), ...listed];
    this.namedFactions = [...new Set(named)].filter(name => name && name !== '*');
    this.tell('zones');
  }

  /** @param {object} reply to `entities` */
  takeEntities(reply) {
    this.entities = new Map(reply.entities.map(([id, faction, ...pos]) => {
      const {kind, label} = typeof pos[pos.length - 1] === 'object' ? pos.pop() : {};
      const height = pos.length === 3 ? pos[this.up === 'y' ? 1 : 2] : null;
      return [id, {id, faction, at: this.ground(pos), height, kind, label}];
    }));
    this.entityTotal = reply.total;
    this.tell('entities');
  }

  /**
   * Events and replies to `state` overtake each other; whichever has the later `seq` decides.
   * Only zones in alarm are read, and those are never left out of a reply.
   * @param {object} reply to `state`
   */
  takeState(reply) {
    const state = reply.worlds.find(each => each.world === this.name) || {online: false, zones: []};
    const isCurrent = reply.seq >= this.alarmsSeq;
    const known = this.alarms;
    if (isCurrent) {
      this.alarms = new Map();
      this.alarmsSeq = reply.seq;
      this.isOnline = state.online;
    }
    for (const {zone, status, episode, present} of state.zones.filter(each => each.episode)) {
      const old = known.has(zone) && known.get(zone).episode === episode ? known.get(zone) : null;
      const alarm = Object.assign(old || {zone, episode}, {intruders: present.filter(each => each.intruder)});
      if (isCurrent) this.alarms.set(zone, Object.assign(alarm, {status}));
    }
    this.isAbridged = Boolean(reply.abridged);
    this.reloadErrors = reply.reload_errors || [];
    this.tell('alarms');
    this.tell('link');
  }

  /** @param {object} event */
  takeEvent(event) {
    const {type, zone, episode, seq} = event;
    if (seq <= this.alarmsSeq) return;
    if (type === 'online' || type === 'offline') {
      this.isOnline = type === 'online';
      this.alarmsSeq = seq;
      this.tell('link');
    } else if (['alarm', 'breach', 'clear'].includes(type)) {
      const alarm = this.alarms.get(zone) || {zone, episode, intruders: [event]};
      if (type === 'alarm') alarm.since = event.at;
      if (type === 'clear') this.alarms.delete(zone);
      else this.alarms.set(zone, Object.assign(alarm, {status: type}));
      this.alarmsSeq = seq;
      this.tell('alarms');
    }
  }
}
