// The open world's deleted zones, and the edits that each had, which the daemon keeps in the event of its deletion.
// Its topic is `change`.
import {oneAtATime, throttled} from '../common/dom.js';
import {EventEmitter} from '../common/event_emitter.js';
import {formOf} from '../common/shapes.js';
import {call} from './api.js';

/** @typedef {{id: string, title: string, owner: ?string, edits: ?object, at: ?number, by: ?string}} Deleted
 *  `edits` is for `zone.restore`; `at` and `by` are the deletion's */

const DELETIONS_MAX = 100;
const REFRESH_MS = 2000;

const fieldsOf = ({lasting, transient} = {}) => ({...lasting, ...transient});

/** @returns {Promise<Map<string, object>>} by a zone's id, the event of its last deletion */
async function readDeletions(world, zone) {
  const query = {world, types: ['config'], search: 'zone.delete'};
  const isWanted = event => event.action === 'zone.delete' && (!zone || event.zones[0] === zone);
  const limit = zone ? 1 : DELETIONS_MAX;
  const found = [];
  for (let page = {more: true, next: 'now'}; page.more && found.length < limit;) {
    page = await call('events', {...query, before: page.next, limit: DELETIONS_MAX});
    found.push(...page.events.filter(isWanted));
  }
  return new Map(found.slice(0, limit).reverse().map(event => [event.zones[0], event]));
}

export class DeletedZones extends EventEmitter {
  /** @param {import('./world.js').World} world */
  constructor(world) {
    super();
    Object.assign(this, {world, events: new Map(), isStale: true});
    // A failure leaves the list as it was, until the next try.
    const load = oneAtATime(() => this.load().catch(() => Object.assign(this, {isStale: true})));
    /** Reads the deletions again, if the zones have changed. */
    this.refresh = throttled(load, REFRESH_MS);
    world.on('opened', () => this.events.clear());
    world.on('zones', () => Object.assign(this, {isStale: true}));
  }

  async load() {
    const {name, canEdit} = this.world;
    if (!this.isStale || !canEdit) return;
    this.isStale = false;
    const events = await readDeletions(name, null);
    if (name !== this.world.name) return;
    this.events = events;
    this.emit('change');
  }

  // A zone that is deleted only for this mission still has its lasting edits.
  describe(id, {edits, at, by} = {}) {
    const {lasting, transient} = this.world.edits.get(id) || {};
    const own = edits || (lasting && transient ? {lasting} : undefined);
    const {name, owner} = fieldsOf(own);
    return {id, title: name || id, owner, edits: own, at, by};
  }

  /** @returns {Deleted[]} those that can be brought back, the last deleted first */
  list() {
    const {world} = this;
    const events = world.canEdit ? this.events : new Map();
    const ids = new Set([...events.keys(), ...world.edited.keys(), ...world.edits.keys()]);
    const seqOf = id => (events.has(id) ? events.get(id).seq : 0);
    return [...ids].filter(id => !world.zones.has(id)).sort((a, b) => seqOf(b) - seqOf(a))
      .map(id => this.describe(id, events.get(id)))
      .filter(({id, edits}) => world.edited.get(id) === 'deleted' || formOf(fieldsOf(edits)));
  }

  /** Asks afresh, for the list may be behind. @param {string} id @returns {Promise<?object>} for `zone.restore` */
  async editsOf(id) {
    return this.describe(id, (await readDeletions(this.world.name, id)).get(id)).edits;
  }
}
