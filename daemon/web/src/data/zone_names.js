// The names of zones in any world. Most events, and `find`, give only a zone's id.
import {call} from './api.js';

const ASKED_AT_ONCE = 200;
const KEPT_MAX = 10000;

const keyOf = (world, zone) => JSON.stringify([world, zone]);

export class ZoneNames {
  /** @param {import('./world.js').World} world the open one */
  constructor(world) {
    this.world = world;
    /** @type {Map<string, {id: string, title: string}>} */
    this.known = new Map();
    this.asked = new Set();
    world.allWorlds.on('event', ({type}) => type === 'config' && this.asked.clear());
  }

  isOpen(world, zone) {
    return world === this.world.name && this.world.zones.has(zone);
  }

  /** @param {string} world @param {string} zone an id @returns {string} its name, or else that id */
  titleOf(world, zone) {
    if (this.isOpen(world, zone)) return this.world.titleOf(zone);
    return (this.known.get(keyOf(world, zone)) || {title: zone}).title;
  }

  /**
   * Finds out what these zones are called now. One that is gone keeps a name that was seen.
   * @param {{world: string, zone: string, name?: string}[]} places such as events, newest first
   */
  async learn(places) {
    if (this.asked.size > KEPT_MAX) [this.known, this.asked].forEach(kept => kept.clear());
    const keep = (world, id, name) => this.known.set(keyOf(world, id), {id, title: name || id});
    const wanted = new Map();
    for (const {world, zone, name} of places.filter(place => place.zone && !this.isOpen(place.world, place.zone))) {
      const key = keyOf(world, zone);
      if (name && !this.known.has(key)) keep(world, zone, name);
      if (!this.asked.has(key) && wanted.size < ASKED_AT_ONCE) wanted.set(key, {world, zone});
    }
    if (!wanted.size) return;
    const each = field => [...new Set([...wanted.values()].map(place => place[field]))];
    const {worlds} = await call('state', {worlds: each('world'), zones: each('zone'), present: false});
    wanted.forEach((_, key) => this.asked.add(key));
    worlds.forEach(({world, zones}) => zones.forEach(({zone, name}) => keep(world, zone, name)));
  }
}
