// A zone being edited: its fields as typed, their history, and the edit that they come to.
// The daemon reads the numbers, so a mistake gets the same message as in a zone file.
import {formOf, shapeOf} from '../common/shapes.js';

/** @typedef {{spec: object, version: ?string, edits: ?object, lasting: ?object, origin: number[], resets: number}} Base
 *  a zone as the daemon last gave it. One that does not exist has no version. `lasting` is the spec beneath its
 *  transient edits, if it has any. A shape that follows is shown about `origin`. `resets` is the world's */

/** What an emptied field comes to. Said outright, these also set the file's defaults aside. */
export const UNSET = {name: '', owner: '', ring: 0, margin: 0, dwell: 0, hold: 0, repeat: 60, warn: 0, priority: 0};
export const ID_LISTS = ['allow', 'deny'];

const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);
/** @param {string[]} list @param {string[]} others @returns {string[]} */
export const without = (list, others) => list.filter(item => !others.includes(item));
const textOf = value => (value === undefined ? '' : String(value));

/** @param {object} spec a zone @returns {string} the entity that it follows, if any */
export const anchorOf = ({follow}) => textOf(follow && follow.entity !== undefined ? follow.entity : follow);

/** @param {object} spec a zone @returns {object} its fields as the form has them */
export function valuesOf(spec) {
  const {height = {}, capture = {}, follow = {}, armed = true} = spec;
  const texts = {...spec, ...height, capture_seconds: capture.seconds, capture_min: capture.min};
  const textKeys = ['id', ...Object.keys(UNSET), 'min', 'max', 'capture_seconds', 'capture_min'];
  return {
    ...Object.fromEntries(textKeys.map(key => [key, textOf(texts[key])])),
    ...Object.fromEntries(['kinds', 'ignore_kinds', ...ID_LISTS].map(key => [key, spec[key] || []])),
    shape: shapeOf(spec), enabled: spec.enabled !== false, armed: JSON.stringify(armed),
    follow: anchorOf(spec), rotate: Boolean(follow.rotate),
    capture_by: capture.by || [], capture_kinds: capture.kinds || [], capture_lasting: Boolean(capture.lasting),
  };
}

/** @param {object} values @returns {boolean} */
export const follows = values => values.follow.trim() !== '';

const given = fields => Object.fromEntries(Object.entries(fields).filter(([, value]) => value && value.length !== 0));

/**
 * @param {object} before @param {object} after two sets of values @param {object} source the values to give
 * @returns {object} the fields of a zone that differ between the two
 */
export function fieldsBetween(before, after, source = after) {
  const typed = key => source[key].trim();
  const differs = (...keys) => keys.some(key => !isSame(before[key], after[key]));
  const zone = differs('shape') ? {...source.shape} : {};
  for (const key of Object.keys(UNSET).filter(each => differs(each))) zone[key] = typed(key) || UNSET[key];
  for (const key of ['enabled', 'kinds', 'ignore_kinds'].filter(each => differs(each))) zone[key] = after[key];
  if (differs('armed')) zone.armed = JSON.parse(after.armed);
  if (differs('min', 'max')) zone.height = given({min: typed('min'), max: typed('max')});
  if (differs('follow', 'rotate')) zone.follow = typed('follow') && {entity: typed('follow'), rotate: source.rotate};
  if (differs(...Object.keys(after).filter(key => key.startsWith('capture_')))) {
    const {capture_by: by, capture_kinds: kinds, capture_lasting: lasting} = source;
    const seconds = typed('capture_seconds');
    zone.capture = seconds !== '' && given({seconds, min: typed('capture_min'), by, kinds, lasting});
  }
  // As additions and removals, so that the rest of each list still follows the file.
  for (const key of ID_LISTS) {
    const [added, removed] = [without(after[key], before[key]), without(before[key], after[key])];
    Object.assign(zone, given({[`${key}_add`]: added, [`${key}_remove`]: removed}));
  }
  return zone;
}

/** @param {object} before @param {object} after two forms of a zone @returns {string[]} the fields that differ */
export const changedFields = (before, after) =>
  [...new Set([...Object.keys(before), ...Object.keys(after)])].filter(key => !isSame(before[key], after[key]));

/**
 * @param {object} since @param {object} mine @param {object} theirs shapes
 * @returns {?object} theirs, with the numbers that were changed from `since` to mine; null if they do not correspond
 */
export function mergedShape(since, mine, theirs) {
  const form = formOf(mine);
  if (isSame(since, mine)) return theirs;
  if (isSame(since, theirs) || (form !== 'polygon' && !since[form])) return mine;
  if (form === 'polygon' || !theirs[form]) return null;
  const merged = (old, own, other) => {
    if (Array.isArray(own)) return own.map((part, i) => merged(old[i], part, other[i]));
    return textOf(old) === textOf(own) ? other : own;
  };
  const keys = Object.keys({...since[form], ...mine[form], ...theirs[form]});
  const figure = keys.map(key => [key, merged(since[form][key], mine[form][key], theirs[form][key])]);
  return {[form]: Object.fromEntries(figure)};
}

export class Draft {
  /** @param {Base} base @param {boolean} isTemporary whether the zone goes at the next mission */
  constructor(base, isTemporary) {
    this.start(base, {transient: isTemporary, origin: base.origin});
  }

  start(base, extras) {
    this.base = base;
    this.original = this.values = {...valuesOf(base.spec), ...extras};
    Object.assign(this, {past: [], future: [], gesture: null});
  }

  get isNew() {
    return this.base.version === null;
  }

  get id() {
    return this.isNew ? this.values.id.trim() : this.values.id;
  }

  get isChanged() {
    return Object.keys(this.edit()).length > 1;
  }

  /** @param {object} values @param {*} gesture a run of changes with the same one is undone as one */
  change(values, gesture) {
    const next = {...this.values, ...values};
    if (isSame(next, this.values)) return;
    if (gesture !== this.gesture) this.past.push(this.values);
    Object.assign(this, {values: next, gesture, future: []});
  }

  undo() {
    this.travel(this.past, this.future);
  }

  redo() {
    this.travel(this.future, this.past);
  }

  travel(from, to) {
    if (!from.length) return;
    to.push(this.values);
    this.values = from.pop();
    this.gesture = null;
  }

  /**
   * Lays what was changed here over a newer form of the zone.
   * @param {Base} base @param {boolean} isTemporary @param {object} since the values that `base` already has
   */
  rebase(base, isTemporary, since = this.original) {
    const mine = this.values;
    const origin = anchorOf(base.spec) === mine.follow.trim() ? mine.origin : base.origin;
    this.start(base, {transient: isTemporary, origin});
    const kept = Object.fromEntries(changedFields(since, mine).map(key => [key, mine[key]]));
    // A shape is on the ground or about an anchor, and means nothing as the other.
    if (follows(mine) !== follows(this.original) && ('shape' in kept || 'follow' in kept)) {
      for (const key of ['shape', 'follow', 'rotate']) kept[key] = mine[key];
    } else if (kept.shape && follows(since) === follows(this.original)) {
      kept.shape = mergedShape(since.shape, mine.shape, this.original.shape) || mine.shape;
    }
    kept.origin = 'follow' in kept ? mine.origin : origin;
    for (const key of ID_LISTS) {
      const theirs = without(this.original[key], without(since[key], mine[key]));
      kept[key] = [...theirs, ...without(without(mine[key], since[key]), theirs)];
    }
    this.change({...kept, id: base.spec.id, transient: mine.transient}, {});
  }

  /** @returns {object} for `zone.set`: only what was changed, so that the rest still follows the file */
  edit() {
    const {base: {spec}, original, values} = this;
    const changes = fieldsBetween(original, values);
    if (!this.isNew && (values.transient || !original.transient)) return {id: this.id, ...changes};
    if (!this.isNew) return {...this.fieldsToLast(changes), id: this.id};
    const whole = Object.entries(spec).filter(([key]) => !(key in original.shape) && !ID_LISTS.includes(key));
    const fields = fieldsBetween({...original, shape: null, allow: [], deny: []}, values);
    return {...Object.fromEntries(whole), ...fields, id: this.id};
  }

  // A zone that is to outlast its mission has nothing beneath it. Each of its transient edits is made again, with
  // whole lists, so that none is left.
  fieldsToLast(changes) {
    const {base, original, values} = this;
    const fields = Object.entries({...base.edits.transient, ...changes})
      .filter(([key]) => key !== 'hides_file' && !(key in original.shape))
      .map(([key, value]) => {
        const list = ID_LISTS.find(name => key.startsWith(name));
        return list ? [list, values[list]] : [key, value];
      });
    return {...Object.fromEntries(fields), ...values.shape};
  }
}
