// Keeps the open world up to date, while it shows the present.
import {oneAtATime, throttled} from '../common/dom.js';
import {Refusal, call} from './api.js';

const ENTITIES_MS = 400;
const STATE_MS = 1000;
// An abridged state is tens of megabytes, and its alarms come by the stream anyway.
const ABRIDGED_STATE_MS = 10000;
const REVISION_MS = 3000;
const WORLD_REFUSALS = ['unknown_world', 'forbidden', 'bad_request'];

export class WorldSync {
  /** @param {import('./world.js').World} world @param {import('./connection.js').Connection} connection */
  constructor(world, connection) {
    this.world = world;
    this.stateDueAt = 0;
    /** Resolves once the zones are no older than the call, or cannot be had. */
    this.refresh = oneAtATime(() => connection.attempt('zones', () => this.load()));
    const isWatched = () => world.isLoaded && !document.hidden;
    connection.repeat('entities', ENTITIES_MS, () => isWatched() && this.loadEntities());
    connection.repeat('state', STATE_MS, () => isWatched() && performance.now() > this.stateDueAt && this.loadState());
    setInterval(this.refresh, REVISION_MS);

    const refreshSoon = throttled(this.refresh, 500);
    // A token bounded to owners hears of no `config`, and a capture changes an owner.
    world.allWorlds.on('event', ({type, world: name}) =>
      ['config', 'control'].includes(type) && (!name || name === world.name) && refreshSoon());
  }

  /** @returns {Promise<?object>} the reply; null if the page shows something else by then */
  async ask(op, fields) {
    const {world} = this;
    const {generation} = world;
    if (world.name === null || world.isPast) return null;
    try {
      const reply = await call(op, {world: world.name, ...fields});
      return generation === world.generation ? reply : null;
    } catch (error) {
      if (!(error instanceof Refusal && WORLD_REFUSALS.includes(error.code))) throw error;
      if (generation === world.generation) {
        Object.assign(world, {refusal: error, isLoaded: false});
        world.emit('loaded');
      }
      return null;
    }
  }

  async load() {
    const {world} = this;
    const {generation} = world;
    const map = await this.ask('map');
    if (!map) return;
    world.resets = map.resets;
    if (String(map.background || null) !== String(world.background)) {
      world.background = map.background || null;
      world.emit('background');
    }
    if (map.revision === world.revision && world.isLoaded) return;
    const zones = await this.ask('zones', {outline: true, edits: world.hasEditRight});
    if (!zones) return;
    world.takeZones(zones, map.revision);
    await Promise.all([this.loadEntities(), this.loadState()]);
    if (world.isLoaded || generation !== world.generation) return;
    Object.assign(world, {refusal: null, isLoaded: true});
    world.emit('loaded');
  }

  /** @param {string} name a world @param {number} resets as it once had @returns {Promise<boolean>} */
  async hasNewMission(name, resets) {
    return (await call('map', {world: name})).resets > resets;
  }

  async loadEntities() {
    const reply = await this.ask('entities');
    if (reply) this.world.takeEntities(reply);
  }

  async loadState() {
    const reply = await this.ask('state');
    if (!reply) return;
    this.stateDueAt = reply.abridged ? performance.now() + ABRIDGED_STATE_MS : 0;
    this.world.takeStates(reply.worlds.flatMap(state => state.zones), Boolean(reply.abridged));
  }
}
