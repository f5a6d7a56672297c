// Has the daemon check a draft as it changes, and shows what it says: errors, warnings and the band.
import {paintCrossings, paintDraft, paintPreview} from '../canvas/paint_draft.js';
import {byId, make, oneAtATime, showList, throttled} from '../common/dom.js';
import {crossingsOf} from '../common/geometry.js';
import {ringsOf, shifted} from '../common/shapes.js';
import {call} from '../data/api.js';
import {placedAt, zoneOf} from '../data/world.js';
import {inFormWords} from './form_errors.js';

const CHECK_EVERY_MS = 120;

const showLines = (id, lines) =>
  showList(byId(id), [...new Set(lines.map(({text}) => text))], String, line => make('li', {}, line));

export class DraftCheck {
  /**
   * @param {import('../data/world.js').World} world @param {import('../canvas/view.js').View} view
   * @param {(spec: ?object) => void} onChecked with the zone as the daemon would make it, if it is valid
   */
  constructor(world, view, onChecked) {
    Object.assign(this, {world, onChecked, draft: null, preview: null, errors: [], crossings: []});
    this.redraw = view.addLayer('draft', (context, frame) => this.paint(context, frame), () => this.draft !== null);
    this.checkSoon = throttled(oneAtATime(() => this.check()), CHECK_EVERY_MS);
  }

  /** @param {?import('./draft.js').Draft} draft as it is now */
  follow(draft) {
    if (draft !== this.draft) this.show(draft, {errors: [], warnings: []}, null);
    this.draft = draft;
    this.redraw();
    this.checkSoon();
  }

  async check() {
    const {draft, world} = this;
    if (!draft) return;
    const {id, values} = draft;
    // To the daemon a new zone with a known id is an edit of that zone.
    // Without an answer nothing is known to be wrong, and Apply will say what is.
    const reply = draft.isNew && world.zones.has(id) ? {errors: [`There is already a zone "${id}".`], warnings: []} :
      await call('zone.check', {world: world.name, zone: draft.edit()}).catch(() => ({errors: [], warnings: []}));
    if (draft !== this.draft) return;
    this.show(draft, reply, reply.zone ? placedAt(zoneOf(reply.zone, reply), {pos: values.origin, heading: 0}) : null);
    this.onChecked(reply.zone);
  }

  show(draft, {errors, warnings}, preview) {
    Object.assign(this, {errors, preview});
    this.crossings = errors.length ? crossingsOf(ringsOf(shifted(draft.values.shape, draft.values.origin))) : [];
    const [wrong, doubtful] = [errors, warnings].map(lines => lines.map(line => inFormWords(line, draft.id)));
    showLines('errors', wrong);
    showLines('warnings', doubtful);
    byId('fields').querySelectorAll('[aria-invalid]').forEach(field => field.removeAttribute('aria-invalid'));
    wrong.flatMap(({fields}) => fields).forEach(field => field.setAttribute('aria-invalid', true));
    this.redraw();
  }

  paint(context, frame) {
    const {shape, origin} = this.draft.values;
    if (this.preview) paintPreview(context, frame, this.preview);
    paintDraft(context, frame, shifted(shape, origin), this.errors.length > 0, []);
    paintCrossings(context, frame, this.crossings);
  }
}
