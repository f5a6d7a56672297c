// A lasting edit of a zone that has transient ones. A height, a shape, a capture and following are each set whole, so
// the parts that were not changed must come from the lasting zone, and stay as they are until the mission ends.
import {FORMS, formOf} from '../common/shapes.js';
import {call} from '../data/api.js';
import {ID_LISTS, changedFields, fieldsBetween, follows, mergedShape, valuesOf, without} from './draft.js';

/** @typedef {{shown: object, lasting: object, madeLasting: string[]}} Plan the edit for now and for later missions,
 *  and the fields whose values for this mission cannot be parted from it */

const PLACE = ['shape', 'follow', 'rotate'];

const pick = (values, keys) => Object.fromEntries(keys.map(key => [key, values[key]]));

/** @param {import('./draft.js').Draft} draft @returns {Plan} */
export function planOf(draft) {
  const {id, base, original, values} = draft;
  if (draft.isNew || values.transient || !base.lasting) {
    return {shown: draft.edit(), lasting: draft.edit(), madeLasting: []};
  }
  const beneath = valuesOf(base.lasting);
  const changed = changedFields(original, values);
  const parts = {...beneath, ...pick(values, changed), shape: mergedShape(original.shape, values.shape, beneath.shape)};
  const madeLasting = [];
  const takeWhole = (field, keys) => {
    madeLasting.push(field);
    Object.assign(parts, pick(values, keys));
  };
  const isPlaceIn = keys => keys.some(key => PLACE.includes(key));
  const changesFrame = [beneath, values].some(other => follows(other) !== follows(original)) &&
    isPlaceIn(changed) && isPlaceIn(changedFields(beneath, original));
  if (changesFrame) takeWhole('follow', PLACE);
  if (changesFrame || !parts.shape) takeWhole(formOf(values.shape), ['shape']);
  if (parseFloat(parts.min) > parseFloat(parts.max)) takeWhole('height', ['min', 'max']);
  const captureKeys = Object.keys(values).filter(key => key.startsWith('capture_'));
  if (changed.some(key => captureKeys.includes(key)) && values.capture_seconds.trim() && !parts.capture_seconds) {
    takeWhole('capture', captureKeys);
  }
  const before = changesFrame ? {...original, shape: null, follow: null} : original;
  const editFrom = source => ({id, ...fieldsBetween(before, values, source)});
  return {shown: editFrom(values), lasting: editFrom(parts), madeLasting};
}

// What `zone.set` of `fields` would make of one layer of edits. The daemon's check gives them in their stored form.
async function laidOver(layer, world, {id, ...fields}) {
  const {zone = {}} = await call('zone.check', {world, zone: {id, ...fields}});
  const replaced = formOf(fields) ? [...FORMS, 'holes'] : [];
  const result = pick(layer, without(Object.keys(layer), replaced));
  for (const key of Object.keys(fields)) result[key] = key in zone ? zone[key] : fields[key];
  for (const [add, remove] of ID_LISTS.map(list => [`${list}_add`, `${list}_remove`])) {
    for (const [key, opposite] of [[add, remove], [remove, add]]) {
      const ids = [...new Set([...without(layer[key] || [], fields[opposite] || []), ...(fields[key] || [])])];
      result[key] = ids.length ? ids : undefined;
    }
  }
  return result;
}

/**
 * A lasting `zone.set` takes effect at once, and could raise an alarm before a transient one put the mission's values
 * back. So both layers are replaced in one step.
 * @param {string} world @param {object} edits the zone's @param {Plan} plan
 * @returns {Promise<object>} for `zone.restore`
 */
export async function editsAfter(world, edits, plan) {
  const [lasting, transient] = await Promise.all([
    laidOver(edits.lasting || {}, world, plan.lasting), laidOver(edits.transient, world, plan.shown)]);
  return {...edits, lasting, transient};
}
