// The editor's fields.
import {byId, make, setText, showList} from './dom.js';
import {formOf} from './shapes.js';

// A label, a key in the shape, and for a pair, which of the two.
const CENTRE = [['Centre, across', 'center', 0], ['Centre, up', 'center', 1]];
const ANGLE = ['Angle, °', 'angle'];
const SHAPE_FIELDS = {
  polygon: [],
  circle: [...CENTRE, ['Radius', 'radius']],
  rectangle: [...CENTRE, ANGLE, ['Width', 'size', 0], ['Length', 'size', 1]],
  ellipse: [...CENTRE, ANGLE, ['First radius', 'radii', 0], ['Second radius', 'radii', 1]],
};

function setValue(input, value) {
  if (input.type === 'checkbox') input.checked = value;
  else if (input.value !== String(value)) input.value = value;
}

export class ZoneForm {
  /** @param {(values: object, gesture: *) => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    this.inputs = [...byId('editor').querySelectorAll('input[name]')];
    for (const input of this.inputs) {
      const isBox = input.type === 'checkbox';
      input.oninput = () => onChange({[input.name]: isBox ? input.checked : input.value}, isBox ? {} : input);
    }
  }

  /** @param {import('./draft.js').Draft} draft @param {string[]} factions to suggest as the owner */
  open(draft, factions) {
    const {id, name} = draft.values;
    setText(byId('editor-title'), draft.isNew ? 'New zone' : `Edit ${name || id}`);
    this.inputs.find(input => input.name === 'id').readOnly = !draft.isNew;
    byId('factions').replaceChildren(...factions.map(faction => new Option(faction)));
    byId('transient').checked = false;
    this.showDefaults({});
  }

  /** @param {string} name */
  focus(name) {
    const input = this.inputs.find(each => each.name === name);
    input.focus();
    input.select();
  }

  /** @param {object} values a draft's */
  show(values) {
    this.inputs.forEach(input => setValue(input, values[input.name]));
    this.shape = values.shape;
    const form = formOf(values.shape);
    const fields = SHAPE_FIELDS[form];
    showList(byId('shape-fields'), fields, field => form + field, field => this.shapeField(form, field));
    byId('shape-fields').querySelectorAll('input').forEach((input, i) => {
      const [, key, axis] = fields[i];
      const value = axis === undefined ? values.shape[form][key] : values.shape[form][key][axis];
      setValue(input, value === undefined ? '' : value);
    });
  }

  /** Shows in empty fields what they come to. @param {object} spec the zone as the daemon would make it */
  showDefaults(spec) {
    const shown = {owner: 'none', ring: 0, margin: 0, dwell: 0, hold: 0, min: 'any', max: 'any'};
    const made = {...shown, ...spec, ...spec.height};
    this.inputs.filter(input => input.name in shown)
      .forEach(input => Object.assign(input, {placeholder: made[input.name]}));
  }

  shapeField(form, [label, key, axis]) {
    const input = make('input', {placeholder: key === 'angle' ? '0' : ''});
    input.oninput = () => {
      const figure = this.shape[form];
      const value = axis === undefined ? input.value || undefined :
        figure[key].map((old, i) => (i === axis ? input.value : old));
      this.onChange({shape: {[form]: {...figure, [key]: value}}}, input);
    };
    return make(key === 'size' || key === 'radii' ? 'label.half' : 'label', {}, label, input);
  }
}
