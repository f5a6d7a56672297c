// Tells of someone else's change, or a new mission's, to the zone that is being edited.
import {byId, make, setText} from '../common/dom.js';
import {labelOfField} from '../common/field_labels.js';
import {FORMS} from '../common/shapes.js';
import {changedFields} from './draft.js';

// For the parts of `height`, `follow` and `capture`.
const PARTS = {
  height: {min: 'from', max: 'to'}, follow: {entity: '', rotate: 'turns with it'},
  capture: {seconds: 'seconds', min: 'least attackers', by: 'by', kinds: 'kinds', lasting: 'outlasts the mission'},
};

function valueText(value, key) {
  if (value === undefined) return ['enabled', 'armed'].includes(key) ? 'yes' : 'none';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (Array.isArray(value)) return value.join(', ');
  if (typeof value !== 'object') return String(value);
  return Object.entries(value).filter(([, part]) => part !== false)
    .map(([name, part]) => `${PARTS[key] ? PARTS[key][name] : name} ${part === true ? '' : part}`.trim()).join(', ');
}

/** @param {object} before @param {object} after two forms of a zone @returns {string[]} a line for each change */
export function differences(before, after) {
  const lines = changedFields(before, after).map(key => ([...FORMS, 'holes'].includes(key) ? 'Its shape' :
    `${labelOfField(key)}: ${valueText(before[key], key)} → ${valueText(after[key], key)}`));
  return [...new Set(lines)];
}

export function hideConflict() {
  byId('conflict').hidden = true;
}

/**
 * @param {object} before the zone as the draft began @param {?object} after as it is now; null if it is deleted
 * @param {boolean} hasExpired whether a new mission did it
 */
export function showConflict(before, after, hasExpired) {
  const [who, removed] = hasExpired ? ['A new mission', 'ended'] : ['Someone else', 'deleted'];
  setText(byId('conflict-title'), `${who} has ${after ? 'changed' : removed} this zone. Your draft is kept.`);
  const lines = after ? differences(before, after) : [];
  byId('conflict-changes').replaceChildren(...lines.map(line => make('li', {}, line)));
  setText(byId('keep-mine'), after ? 'Put mine on top' : 'Bring it back');
  byId('conflict').hidden = false;
}
