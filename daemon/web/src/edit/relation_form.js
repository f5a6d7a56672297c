// The dialog that makes one faction another's enemy, friend or neutral, with Undo. Nothing here overwrites
// a change that the user has not seen.
import {describeRelation} from '../common/describe.js';
import {byId, setText, suggest} from '../common/dom.js';
import {lastingToast, toast} from '../common/toast.js';
import {call, reasonOf} from '../data/api.js';

/** @typedef {{owner: string, faction: string, lasting?: string, transient?: string}} RelationEdits */

/** @param {RelationEdits[]} all @param {[string, string][]} pairs of an owner and a faction */
const editsOf = (all, pairs) => pairs.map(([owner, faction]) =>
  all.find(edit => edit.owner === owner && edit.faction === faction) || {owner, faction});

function describeEdits({owner, faction, lasting, transient}) {
  const relation = transient || lasting || 'file';
  return relation === 'file' ? `${faction} and ${owner} are as the zone file has them` :
    describeRelation(owner, faction, relation);
}

/**
 * Leaves a lasting edit alone where it can, so that no alarm flickers.
 * @param {string} world @param {RelationEdits[]} before @param {RelationEdits[]} after the same pairs, as expected now
 */
async function putBack(world, before, after) {
  const steps = before.flatMap(({owner, faction, lasting, transient}, i) => [
    (lasting !== after[i].lasting || !transient) && {owner, faction, relation: lasting || 'file'},
    transient && {owner, faction, relation: transient, transient: true},
  ]).filter(Boolean);
  let expect = after;
  for (const {relation, ...step} of steps) {
    const [op, fields] = relation === 'file' ? ['relation.revert', step] : ['relation.set', {...step, relation}];
    expect = (await call(op, {world, expect, ...fields})).relation_edits;
  }
}

const complaint = error => (error.code === 'conflict' ? 'someone has changed that relation since' : reasonOf(error));

export class RelationForm {
  /** @param {import('../data/world.js').World} world @param {import('../data/world_sync.js').WorldSync} sync */
  constructor(world, sync) {
    /** `seen` is the world's relation edits, as the user last had them in sight. */
    Object.assign(this, {world, sync, seen: [], fields: byId('relation').firstElementChild.elements});
    byId('relation-cancel').onclick = () => byId('relation').close();
    byId('relation').onsubmit = event => {
      event.preventDefault();
      this.apply();
    };
  }

  /** @param {{owner?: string, faction?: string, relation?: string}} start what the fields begin with */
  open({owner, faction = '', relation = 'enemy'} = {}) {
    const {fields, world} = this;
    const owners = [...new Set([...world.zones.values()].map(zone => zone.owner || '*'))];
    fields.owner.value = owner || (owners.length === 1 ? owners[0] : '');
    this.seen = world.relationEdits;
    fields.faction.value = faction;
    fields.relation.value = relation;
    fields.mutual.checked = fields.transient.checked = false;
    suggest(byId('factions'), world.factions());
    setText(byId('relation-error'), '');
    byId('relation').showModal();
    fields[fields.owner.value ? 'faction' : 'owner'].focus();
  }

  async apply() {
    const {fields} = this;
    const [owner, faction, relation] = ['owner', 'faction', 'relation'].map(name => fields[name].value.trim());
    const [mutual, transient] = [fields.mutual.checked, fields.transient.checked];
    const pairs = mutual ? [[owner, faction], [faction, owner]] : [[owner, faction]];
    byId('relation-apply').disabled = true;
    const expect = editsOf(this.seen, pairs);
    try {
      await this.commit(`${describeRelation(owner, faction, relation)}.`, 'relation.set',
        {owner, faction, relation, mutual, transient, expect});
      byId('relation').close();
    } catch (error) {
      setText(byId('relation-error'),
        error.code === 'conflict' ? this.takeConflict(expect, pairs) : `Not done: ${reasonOf(error)}.`);
    }
    byId('relation-apply').disabled = false;
  }

  /** @returns {string} what someone else has done, which from now on counts as seen */
  takeConflict(expected, pairs) {
    const present = editsOf(this.world.relationEdits, pairs);
    const news = present.filter((edits, i) => JSON.stringify(edits) !== JSON.stringify(expected[i]));
    this.seen = [...present, ...this.seen];
    return `Someone else has just changed this: ${news.map(describeEdits).join('; ')}. Apply again to replace that.`;
  }

  /** Hands a relation back to the zone file. @param {string} owner @param {string} faction */
  revert(owner, faction) {
    const expect = editsOf(this.world.relationEdits, [[owner, faction]]);
    this.commit('Reverted the relation.', 'relation.revert', {owner, faction, expect})
      .catch(error => lastingToast(`Not done: ${complaint(error)}.`));
  }

  async commit(message, op, fields) {
    const {name, resets} = this.world;
    const {relation_edits: after} = await call(op, {world: name, ...fields}).finally(this.sync.refresh);
    lastingToast(message, () => this.undo(name, resets, fields.expect, after)
      .catch(error => lastingToast(`Not undone: ${complaint(error)}.`)));
  }

  // The transient edits of a mission that has ended stay gone.
  async undo(name, resets, before, after) {
    const hasEnded = await this.sync.hasNewMission(name, resets);
    const surviving = all => (hasEnded ? all.map(edits => ({...edits, transient: undefined})) : all);
    await putBack(name, surviving(before), surviving(after)).finally(this.sync.refresh);
    toast('Undone.');
  }
}
