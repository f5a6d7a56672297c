// The editor's fields. Each `name` in the form is a key of a draft's values.
import {byId, make, setText, showList, suggest} from '../common/dom.js';
import {formOf} from '../common/shapes.js';
import {differences} from './conflict.js';
import {ID_LISTS, UNSET, changedFields, valuesOf, without} from './draft.js';
import {PlayerNames} from './player_names.js';

// A label, a key in the shape, and for a pair, which of the two.
const CENTRE = [['Centre, across', 'center', 0], ['Centre, up', 'center', 1]];
const ANGLE = ['Angle, °', 'angle'];
const SHAPE_FIELDS = {
  polygon: [],
  circle: [...CENTRE, ['Radius', 'radius']],
  rectangle: [...CENTRE, ANGLE, ['Width', 'size', 0], ['Length', 'size', 1]],
  ellipse: [...CENTRE, ANGLE, ['First radius', 'radii', 0], ['Second radius', 'radii', 1]],
};
const SUGGESTED_MAX = 500;
const ROWS_MAX = 6;
// Where numbers are written with a comma, a phone's number keyboard has no point.
const hasDecimalComma = (1.5).toLocaleString().includes(',');

// A name with a comma in it stays whole if the list already has it, or it is known to be one name.
function namesIn(text, old, isOneName) {
  const lines = text.split('\n').flatMap(line => (old.includes(line) ? [line] :
    (isOneName(line.trim()) ? [line] : line.split(',')).map(name => name.trim())));
  return [...new Set(lines.filter(Boolean))];
}

function readValue(input, old, isOneName = () => false) {
  if (input.type === 'checkbox') return input.checked;
  if (input.type === 'textarea') return namesIn(input.value, old, isOneName);
  return input.inputMode === 'decimal' && hasDecimalComma ? input.value.replace(',', '.') : input.value;
}

// What was typed is left as it is, for as long as it means the value.
function showValue(input, value) {
  if (input.type === 'checkbox') {
    input.checked = value;
  } else if (input.type !== 'textarea') {
    if (readValue(input) !== String(value)) input.value = value;
  } else {
    if (readValue(input, value).join('\n') !== value.join('\n')) input.value = value.join('\n');
    input.rows = Math.min(input.value.split('\n').length, ROWS_MAX);
  }
}

// Some phones' number keyboards have no minus.
function addSignButton(input) {
  const onclick = () => {
    input.value = input.value.startsWith('-') ? input.value.slice(1) : `-${input.value}`;
    input.oninput();
    input.focus();
  };
  input.after(make('button.sign', {type: 'button', tabIndex: -1, ariaHidden: 'true', onclick}, '±'));
}

export class ZoneForm {
  /** @param {import('../data/world.js').World} world @param {(values: object, gesture: *) => void} onChange */
  constructor(world, onChange) {
    Object.assign(this, {world, onChange, values: {}, names: new PlayerNames(world)});
    this.inputs = new Map([...byId('editor').querySelectorAll('[name]')].map(input => [input.name, input]));
    this.inputs.forEach((input, name) => {
      const gesture = () => (input.type === 'checkbox' ? {} : input);
      const isOneName = line => ID_LISTS.includes(name) && this.names.isOneEntry(line);
      input[input.type === 'select-one' ? 'onchange' : 'oninput'] =
        () => onChange({[name]: readValue(input, this.values[name], isOneName)}, gesture());
      if (input.classList.contains('signed')) addSignButton(input);
    });
    for (const name of ID_LISTS) {
      const input = this.inputs.get(name);
      input.onchange = () => onChange({[name]: this.names.settle(name, this.values[name])}, input);
    }
  }

  /** A sentence for each name in the lists of ids that several players share. */
  get ambiguities() {
    return this.names.ambiguities(ID_LISTS.flatMap(name => this.values[name]));
  }

  /** @param {import('./draft.js').Draft} draft */
  open(draft) {
    const {world} = this;
    const {values, isNew} = draft;
    this.names = new PlayerNames(world);
    setText(byId('editor-title'), isNew ? 'New zone' : `Edit ${values.name || values.id}`);
    this.inputs.get('id').readOnly = !isNew;
    suggest(byId('factions'), world.factions());
    byId('anchors').replaceChildren(...[...world.entities.values()].slice(0, SUGGESTED_MAX)
      .map(({id, label, kind}) => new Option(label || kind, id)));
    this.inputs.get('armed').replaceChildren(new Option('Always', 'true'), new Option('Never', 'false'),
      ...world.schedules.map(name => new Option(`During “${name}”`, JSON.stringify(name))));
    this.showDefaults({});
    this.show(draft);
    const isUsed = input => (input.type === 'checkbox' ? input.checked : !['', 'true'].includes(input.value));
    byId('editor').querySelectorAll('details').forEach(group => {
      group.open = [...group.querySelectorAll('[name]')].some(isUsed);
    });
    byId('fields').scrollTop = 0;
  }

  /** @param {string} name */
  focus(name) {
    this.inputs.get(name).focus();
    this.inputs.get(name).select();
  }

  /** @param {import('./draft.js').Draft} draft */
  show(draft) {
    const {values, original} = draft;
    this.values = values;
    this.names.saved = ID_LISTS.flatMap(name => original[name]);
    this.inputs.forEach((input, name) => showValue(input, values[name]));
    const form = formOf(values.shape);
    const fields = SHAPE_FIELDS[form];
    showList(byId('shape-fields'), fields, field => form + field, field => this.shapeField(form, field));
    byId('shape-fields').querySelectorAll('input').forEach((input, i) => {
      const [, key, axis] = fields[i];
      const value = axis === undefined ? values.shape[form][key] : values.shape[form][key][axis];
      showValue(input, value === undefined ? '' : value);
    });
    const holes = (values.shape.holes || []).length;
    setText(byId('hole-count'), holes ? `${holes} so far` : '');
    byId('remove-holes').hidden = !holes;
    this.inputs.get('rotate').disabled = !values.follow.trim();
    byId('capture-details').disabled = !values.capture_seconds.trim();
    ID_LISTS.forEach(name => setText(byId(`${name}-names`), this.names.describe(values[name])));
    this.showEnemies(values.owner.trim());
    this.markTransient(draft);
  }

  markTransient({base: {spec, lasting}, values}) {
    const [now, later] = [spec, lasting || spec].map(valuesOf);
    const marked = without(changedFields(now, later), changedFields(now, values));
    this.inputs.forEach((input, name) => input.classList.toggle('transient', marked.includes(name)));
    const form = formOf(values.shape);
    const numbersIn = ({shape}, key) => String((shape[form] || {})[key]);
    byId('shape-fields').querySelectorAll('input').forEach(input => {
      const [shown, present, next] = [values, now, later].map(each => numbersIn(each, input.dataset.key));
      input.classList.toggle('transient', shown === present && present !== next);
    });
    const changes = differences(spec, lasting || spec).join('; ');
    setText(byId('transient-note'),
      changes && `Dashed values are for this mission only. Changes when it ends: ${changes}.`);
  }

  showEnemies(owner) {
    const views = [owner, '*'].map(name => new Map(Object.entries(this.world.relations)).get(name) || {});
    const spared = [owner, ...(views[0].friends || []), ...(views[0].neutrals || [])];
    const enemies = [...new Set(views.flatMap(view => view.enemies || []))].filter(name => !spared.includes(name));
    if ((views[0].others || views[1].others) === 'enemy') enemies.push('all others');
    setText(byId('enemies'), `Enemies: ${enemies.join(', ') || 'none'}`);
  }

  /** Shows in empty fields what they come to. @param {object} spec the zone as the daemon would make it */
  showDefaults(spec) {
    const unset = {...UNSET, owner: 'none', min: 'any', max: 'any'};
    const made = {...unset, ...spec, ...spec.height};
    Object.keys(unset).forEach(name => Object.assign(this.inputs.get(name), {placeholder: made[name]}));
  }

  shapeField(form, [label, key, axis]) {
    const input = make('input', {inputMode: 'decimal', placeholder: key === 'angle' ? '0' : ''});
    input.dataset.key = key;
    input.oninput = () => {
      const figure = this.values.shape[form];
      const value = axis === undefined ? readValue(input) || undefined :
        figure[key].map((old, i) => (i === axis ? readValue(input) : old));
      this.onChange({shape: {[form]: {...figure, [key]: value}}}, input);
    };
    const field = make(key === 'size' || key === 'radii' ? 'label.half' : 'label', {}, label, input);
    if (key === 'center' || key === 'angle') addSignButton(input);
    return field;
  }
}
