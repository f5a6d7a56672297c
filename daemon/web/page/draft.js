// A zone being edited: its fields as typed, their history, and the edit that they come to.
// The daemon reads the numbers, so a mistake gets the same message as in a zone file.
import {FORMS, shapeOf} from './shapes.js';

const NUMBERS = ['ring', 'margin', 'dwell', 'hold'];
const FIELDS = ['name', 'owner', ...FORMS, 'holes', ...NUMBERS, 'height', 'kinds', 'allow', 'enabled', 'meta'];
// What a field is where a zone lacks it. Said outright, these also set the file's defaults aside.
const UNSET = {owner: '', ring: 0, margin: 0, dwell: 0, hold: 0, height: {}, kinds: [], enabled: true};

const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

function valuesOf(spec) {
  const all = {...spec, ...spec.height};
  const texts = ['id', 'name', 'owner', 'min', 'max', ...NUMBERS]
    .map(key => [key, all[key] === undefined ? '' : String(all[key])]);
  return {...Object.fromEntries(texts), enabled: spec.enabled !== false, shape: shapeOf(spec)};
}

const NO_EDITS = Object.fromEntries(FIELDS.map(field => [field, null]));

/** @param {object} spec @returns {object} the `zone.set` that makes exactly this zone */
export const exactly = spec => ({...NO_EDITS, ...UNSET, ...spec});

export class Draft {
  /** @param {object} spec in the zone file's form @param {boolean} isNew */
  constructor(spec, isNew) {
    this.isNew = isNew;
    this.original = valuesOf(spec);
    this.values = this.original;
    this.past = [];
    this.future = [];
    this.gesture = null;
  }

  get isChanged() {
    return this.isNew || !isSame(this.values, this.original);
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

  /** @returns {object} for `zone.set`: only what was changed, so that the rest still follows the file */
  edit() {
    const {values, original} = this;
    const typed = key => values[key].trim();
    const differs = key => !isSame(values[key], original[key]);
    const zone = {id: this.isNew ? typed('id') : values.id};
    if (this.isNew || differs('shape')) Object.assign(zone, values.shape);
    for (const key of ['owner', ...NUMBERS].filter(differs)) zone[key] = typed(key) || UNSET[key];
    if (differs('name')) zone.name = typed('name');
    if (differs('enabled')) zone.enabled = values.enabled;
    if (differs('min') || differs('max')) {
      zone.height = Object.fromEntries(['min', 'max'].filter(typed).map(key => [key, typed(key)]));
    }
    return zone;
  }
}
