// Events and the states of zones in words.
import {labelOfField} from './field_labels.js';
import {compassPoint, depths, joined, who} from './format.js';

const CLEAR_REASONS = {
  quiet: 'The intruders left', edit: 'The zone was changed', reset: 'The world was reset',
  offline: 'The game stopped reporting', handover: 'Another node watches it now',
  disarmed: 'The zone was disarmed', anchor: 'The zone lost what it follows',
};
const CONFIG_TITLES = {
  'reload': 'Zone file reloaded', 'reload_failed': 'Reload failed', 'zone.set': 'Zone edited',
  'zone.delete': 'Zone deleted', 'zone.revert': 'Zone reverted', 'zone.restore': 'Zone restored',
  'relation.set': 'Relation changed', 'relation.revert': 'Relation reverted', 'reset': 'Edits dropped',
  'sync': 'Edited at another node',
};
const RELATIONS = {enemy: 'an enemy of', friendly: 'a friend of', neutral: 'neutral to'};

/** @param {string} owner @param {string} faction @param {string} relation @returns {string} */
export const describeRelation = (owner, faction, relation) =>
  `${faction} is now ${RELATIONS[relation]} ${owner === '*' ? 'every owner' : owner}`;

function movement({type, from, to, relation}) {
  if (type === 'change') return `is now ${relation}`;
  if (type === 'enter') return to === 'inside' ? 'went inside' : 'entered the band';
  if (to === 'ring') return 'fell back to the band';
  return from === 'ring' ? 'left the band' : 'left';
}

function configDetail({errors, zones = [], fields = [], owner, faction, relation, by}, titleOf) {
  const subject = relation ? describeRelation(owner, faction, relation) : (errors || zones.map(titleOf)).join(', ');
  return joined(subject, [...new Set(fields.map(labelOfField))].join(', ').toLowerCase(), by && `by ${by}`);
}

function controlDetail({status, faction, counts}) {
  if (status === 'capturing') return `${faction} is capturing it`;
  if (status === 'captured') return `Captured by ${faction}`;
  const sides = Object.entries(counts || {}).map(([name, count]) => `${count} ${name || 'without a faction'}`);
  return status === 'held' ? 'Held by its owner' : joined('Contested', sides.join(', '));
}

const fromWhere = ({bearing}) => (bearing === undefined ? '' : `from the ${compassPoint(bearing)}`);

/**
 * @param {object} event @param {(id: string) => string} titleOf a zone of its world
 * @returns {[string, string]} a title and a detail
 */
export function describeEvent(event, titleOf) {
  const place = event.zone && titleOf(event.zone);
  switch (event.type) {
    case 'alarm':
    case 'breach':
    case 'escalate': {
      // Events stored by the first release have no `inside`.
      const crowd = event.inside === undefined ? `${event.intruders} intruders in all` : depths(event);
      return [place, joined(who(event), event.intruders > 1 ? crowd : fromWhere(event))];
    }
    case 'inbound':
      return [place, joined(who(event), `${Math.ceil(event.eta)} s away ${fromWhere(event)}`)];
    case 'clear':
      if (event.vanished) return [place, 'An intruder vanished there, and did not walk out'];
      if (event.stayed) return [place, 'An intruder is still there, but no longer counts'];
      return [place, CLEAR_REASONS[event.reason] || event.reason];
    case 'control':
      return [place, controlDetail(event)];
    case 'enter':
    case 'exit':
    case 'change':
      return [place, joined(`${who(event)} ${movement(event)}`, event.reason !== 'moved' && event.reason)];
    case 'online':
      return ['Game reporting', ''];
    case 'offline':
      return [event.reason === 'handover' ? 'Moved to another node' : 'Game silent', ''];
    case 'config':
      return [CONFIG_TITLES[event.action] || event.action, configDetail(event, titleOf)];
    default:
      return [place || event.type, ''];
  }
}

/**
 * @param {object} state a zone's, from `state` @param {Intl.DateTimeFormat} scheduleClock
 * @returns {string} empty for a zone that is always armed
 */
export function describeArming({armed, armed_changes_at: turn}, scheduleClock) {
  if (turn) return `${armed ? 'armed' : 'disarmed'} until ${scheduleClock.format(turn * 1000)}`;
  return armed === false ? 'disarmed' : '';
}

/** @param {{seconds: number, elapsed: number}} capture @returns {number} from 0 to 1 */
export const shareCaptured = ({seconds, elapsed}) => (elapsed < seconds ? elapsed / seconds : 1);

/** @param {object} state a zone's, from `state` @returns {string} empty while it is held */
export function describeControl({control, capture}) {
  if (capture) return `${capture.faction} capturing, ${Math.floor(100 * shareCaptured(capture))}%`;
  return control === 'contested' ? 'contested' : '';
}
