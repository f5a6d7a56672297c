// Sends edits of zones, each only if nobody else has changed the zone, and puts them back exactly.
import {formOf} from '../common/shapes.js';
import {lastingToast, toast} from '../common/toast.js';
import {call, reasonOf} from '../data/api.js';
import {NOWHERE} from './anchoring.js';
import {anchorOf, changedFields} from './draft.js';
import {editsAfter} from './lasting_edit.js';

/** @typedef {import('./draft.js').Base} Base */

const complaint = error => (error.code === 'conflict' ? 'someone has changed that zone since' : reasonOf(error));

export class ZoneEdits {
  /** @param {Pick<import('../main.js').Page, 'world'|'sync'|'deletedZones'>} page */
  constructor({world, sync, deletedZones}) {
    Object.assign(this, {world, sync, deletedZones});
  }

  /** @param {string} id @returns {?Base} null if there is no such zone */
  baseOf(id) {
    const {zones, versions, edits, lastingZones, resets} = this.world;
    if (!zones.has(id)) return null;
    const {spec} = zones.get(id);
    return {
      spec, version: versions.get(id), edits: edits.get(id) || null, lasting: lastingZones.get(id) || null,
      origin: this.originOf(spec), resets,
    };
  }

  // Placements come later than a change of anchor, but a large world's entities are not all listed.
  originOf(spec) {
    const {entities, placements} = this.world;
    if (!spec.follow) return NOWHERE;
    if (entities.has(anchorOf(spec))) return entities.get(anchorOf(spec)).at;
    return placements.has(spec.id) ? placements.get(spec.id).pos : NOWHERE;
  }

  /** @param {string} id @returns {boolean} whether the zone goes at the next mission */
  isTemporary(id) {
    const {zones, edits, lastingZones} = this.world;
    return zones.has(id) && Boolean((edits.get(id) || {}).transient) && !lastingZones.has(id);
  }

  /** @param {Base} base @returns {boolean} whether a new mission has ended its transient edits, and no others */
  hasExpired({spec, edits, resets}) {
    const now = this.world.edits.get(spec.id) || {};
    return this.world.resets > resets && Boolean(edits && edits.transient) &&
      !changedFields(edits.lasting || {}, now.lasting || {}).length;
  }

  /** @returns {Promise<?string>} the zone's version afterwards */
  async send(op, id, version, fields) {
    try {
      const {versions} = await call(op, {zone: id, expect: {[id]: version}, ...fields});
      return versions[id];
    } finally {
      await this.sync.refresh();
    }
  }

  /**
   * Makes an edit, and offers to undo it. Throws if it is refused.
   * @param {string} verb such as "Deleted" @param {string} op @param {string} id
   * @param {Base} base the zone as it is expected to be @param {object} fields the rest of the request
   * @returns {Promise<{version: ?string, undo: () => void}>}
   */
  async commit(verb, op, id, base, fields) {
    const {resets} = this.world;
    const world = fields.world || this.world.name;
    const edits = base.version === null ? this.world.edits.get(id) : base.edits;
    const version = await this.send(op, id, base.version, {...fields, world});
    const undo = () => this.putBack(id, version, {world, edits, resets}).catch(error =>
      lastingToast(`Not undone: ${complaint(error)}.`, error.code !== 'conflict' && undo));
    const title = op === 'zone.delete' ? base.spec.name || id : this.world.titleOf(id);
    lastingToast(`${verb} “${title}”.`, undo);
    return {version, undo};
  }

  // The transient edits of a mission that has ended stay gone.
  async putBack(id, version, {world, edits, resets}) {
    const hasEnded = await this.sync.hasNewMission(world, resets);
    const isPartial = hasEnded && Boolean(edits && edits.transient);
    try {
      await this.send('zone.restore', id, version, {world, edits: isPartial ? {lasting: edits.lasting} : edits});
      toast(isPartial ? 'Undone, without the edits that ended with the last mission.' : 'Undone.');
    } catch (error) {
      if (!hasEnded || error.code !== 'conflict') throw error;
      lastingToast('Not undone: a new mission has begun, and that zone has changed since.');
    }
  }

  /**
   * Commits a draft's changes.
   * @param {Base} base @param {import('./lasting_edit.js').Plan} plan @param {boolean} transient
   */
  async apply(base, plan, transient) {
    const {shown, lasting} = plan;
    if (!changedFields(shown, lasting).length) {
      return this.commit('Applied', 'zone.set', shown.id, base, {zone: shown, transient});
    }
    const {name} = this.world;
    const edits = await editsAfter(name, base.edits, plan);
    return this.commit('Applied', 'zone.restore', shown.id, base, {edits, world: name});
  }

  // Nothing tells whether the mission of a lasting deletion is still under way. One that is transient ends with it.
  mayBeOutdated(id, {lasting = {}, transient} = {}) {
    const {edits, edited} = this.world;
    const outlastsMission = formOf(lasting) || (edited.has(id) && !lasting.hides_file);
    return Boolean(transient && outlastsMission) && !(edits.get(id) || {}).transient;
  }

  /** Brings back a deleted zone with the edits that it had, and offers those that may have ended. @param {string} id */
  async restore(id) {
    const complain = error => lastingToast(`Not restored: ${complaint(error)}.`);
    try {
      const all = await this.deletedZones.editsOf(id);
      const isPartial = this.mayBeOutdated(id, all);
      const edits = isPartial ? {lasting: all.lasting} : all;
      const {version, undo} = await this.commit('Restored', 'zone.restore', id, {version: null}, {edits});
      if (!this.world.zones.has(id)) {
        lastingToast('It cannot be restored, for the zone file no longer has it.');
      } else if (isPartial) {
        const addRest = () =>
          this.commit('Restored', 'zone.restore', id, {version, edits}, {edits: all}).catch(complain);
        lastingToast(`Restored “${this.world.titleOf(id)}”, without its edits for one mission.`, undo,
          ['Add them', addRest]);
      }
    } catch (error) {
      complain(error);
    }
  }
}
