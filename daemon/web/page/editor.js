// Editing one zone: the daemon checks each change and gives its band, and nothing counts until Apply.
import {call, explain} from './api.js';
import {byId, make, showList, throttled} from './dom.js';
import {Draft, exactly} from './draft.js';
import {DrawingTools, showHint} from './drawing_tools.js';
import {Handles} from './handles.js';
import {paintDraft, paintPreview} from './paint_draft.js';
import {hideToast, lastingToast, toast} from './toast.js';
import {zoneOf} from './world.js';
import {ZoneForm} from './zone_form.js';

const CHECK_EVERY_MS = 120;
const ADVICE = {
  mouse: 'Drag a point, or a small dot to add one. Double-click a point to remove it.',
  touch: 'Drag a point or a dot. Double-tap to remove.',
};

const isTouch = matchMedia('(pointer: coarse)');

const showLines = (id, lines) => showList(byId(id), [...new Set(lines)], String, line => make('li', {}, line));

export class Editor {
  /**
   * @param {{world: import('./world.js').World, view: import('./view.js').View,
   *          scene: import('./scene.js').Scene, sync: import('./sync.js').Sync}} page
   * @param {() => void} onBegin
   */
  constructor({world, view, scene, sync}, onBegin) {
    Object.assign(this, {world, view, scene, sync, onBegin, draft: null, preview: null, errors: []});
    this.form = new ZoneForm((values, gesture) => this.change(values, gesture));
    this.handles = new Handles(view, (shape, gesture) => this.change({shape}, gesture));
    this.redraw = view.addLayer('draft', (context, frame) => this.paint(context, frame), () => this.draft !== null);
    this.tools = new DrawingTools(view, () => this.onSketching(), shape => this.onSketched(shape));
    this.checkSoon = throttled(() => this.check(), CHECK_EVERY_MS);
    view.map.on('moveend', () => this.showHandles());
    byId('tools').hidden = !world.canEdit;
    byId('undo').onclick = () => this.travel('undo');
    byId('redo').onclick = () => this.travel('redo');
    byId('cancel').onclick = () => this.close();
    byId('delete').onclick = () => this.commit('Deleted', 'zone.delete', this.draft.values.id);
    byId('revert').onclick = () => this.commit('Reverted', 'zone.revert', this.draft.values.id);
    byId('editor').onsubmit = event => {
      event.preventDefault();
      if (!this.clashes()) this.commit('Applied', 'zone.set', this.draft.edit());
    };
    document.addEventListener('keydown', event => this.onKey(event));
    window.addEventListener('beforeunload', event => this.draft && this.draft.isChanged && event.preventDefault());
  }

  /** @param {import('./world.js').Point} point @returns {boolean} whether the click was the editor's */
  takesPick(point) {
    if (!this.tools.sketch) return this.draft !== null;
    this.tools.place(point);
    return true;
  }

  /** @param {string} id of a zone to open, or of a deleted one to bring back */
  edit(id) {
    const zone = this.world.zones.get(id);
    if (!zone) {
      if (this.world.edited.get(id) === 'deleted') this.commit('Restored', 'zone.revert', id, false);
      return;
    }
    if (this.tools.sketch) this.tools.end(null);
    this.view.showZone(zone);
    this.open(new Draft(zone.spec, false));
    this.preview = zone;
  }

  open(draft) {
    const {id} = draft.values;
    this.onBegin();
    hideToast();
    this.setDraft(draft);
    this.form.open(draft, this.world.factions());
    byId('delete').hidden = draft.isNew;
    byId('revert').hidden = draft.isNew || !['changed', 'pinned'].includes(this.world.edited.get(id));
    this.show();
    // A phone's keyboard would cover the shape.
    if (!isTouch.matches) this.form.focus(draft.isNew ? 'id' : 'owner');
  }

  close() {
    this.setDraft(null);
    if (this.tools.sketch) this.tools.end(null);
    this.showHandles();
    this.view.element.focus();
  }

  setDraft(draft) {
    Object.assign(this, {draft, preview: null});
    this.showErrors([]);
    showLines('warnings', []);
    this.scene.hideZone(draft && !draft.isNew ? draft.values.id : null);
    byId('editor').hidden = !draft;
    byId('browse').hidden = draft !== null;
    byId('editor').parentElement.classList.toggle('editing', draft !== null);
  }

  onSketching() {
    this.onBegin();
    hideToast();
    this.showHandles();
  }

  // A shape drawn while a zone is open becomes that zone's.
  onSketched(shape) {
    if (shape && this.draft) {
      this.change({shape}, {});
    } else if (shape) {
      let number = 1;
      while (this.world.zones.has(`zone-${number}`) || this.world.edited.has(`zone-${number}`)) number++;
      this.open(new Draft({id: `zone-${number}`, ...shape}, true));
    }
    this.showHandles();
  }

  onKey(event) {
    const {sketch} = this.tools;
    const isUndoKey = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === 'z';
    if (event.key === 'Escape' && sketch) this.tools.end(null);
    else if (event.key === 'Escape' && this.draft && !this.draft.isChanged) this.close();
    else if (isUndoKey && sketch) this.tools.takeBack();
    else if (isUndoKey && this.draft) this.travel(event.shiftKey ? 'redo' : 'undo');
    else return;
    event.preventDefault();
  }

  change(values, gesture) {
    this.draft.change(values, gesture);
    this.show();
  }

  travel(direction) {
    this.draft[direction]();
    this.show();
  }

  show() {
    const {draft} = this;
    this.form.show(draft.values);
    byId('undo').disabled = !draft.past.length;
    byId('redo').disabled = !draft.future.length;
    this.showHandles();
    this.showErrors(this.errors);
    this.checkSoon();
  }

  showHandles() {
    const shape = this.draft && !this.tools.sketch ? this.draft.values.shape : null;
    this.handles.show(shape);
    if (this.tools.sketch) return;
    const advice = this.handles.isCrowded ? 'Zoom in to move single points.' :
      ADVICE[isTouch.matches ? 'touch' : 'mouse'];
    showHint(shape && shape.polygon && advice);
  }

  showErrors(errors) {
    this.errors = errors;
    showLines('errors', errors);
    byId('apply').disabled = errors.length > 0 || !this.draft || !this.draft.isChanged;
    this.redraw();
  }

  paint(context, frame) {
    if (this.preview) paintPreview(context, frame, this.preview);
    paintDraft(context, frame, this.draft.values.shape, this.errors.length > 0, []);
  }

  // To the daemon a new zone with a known id is an edit of that zone.
  clashes() {
    const {id} = this.draft.edit();
    const isTaken = this.draft.isNew && this.world.zones.has(id);
    if (isTaken) this.showErrors([`There is already a zone "${id}".`]);
    return isTaken;
  }

  // One check is under way at a time, and another follows if the draft has moved on.
  async check() {
    const {draft} = this;
    if (!draft || this.isChecking || this.clashes()) return;
    const {values} = draft;
    this.isChecking = true;
    const reply = await call('zone.check', {world: this.world.name, zone: draft.edit()}).catch(() => null);
    this.isChecking = false;
    if (draft === this.draft) {
      // Without an answer nothing is known to be wrong, and Apply will say what is.
      this.preview = reply && reply.zone ? zoneOf(reply.zone, reply) : null;
      if (this.preview) this.form.showDefaults(reply.zone);
      const plain = line => line.replace('warning: ', '').replace(`zone "${draft.edit().id}": `, '');
      this.showErrors(reply ? reply.errors.map(plain) : []);
      showLines('warnings', reply ? reply.warnings.map(plain) : []);
    }
    if (draft !== this.draft || values !== draft.values) this.checkSoon();
  }

  // The request that would put a zone back as it is now.
  undoing(id) {
    const zone = this.world.zones.get(id);
    if (!zone) return ['zone.delete', id];
    return this.world.edited.has(id) ? ['zone.set', exactly(zone.spec)] : ['zone.revert', id];
  }

  async commit(verb, op, zone, transient = byId('transient').checked) {
    const {world} = this;
    const id = op === 'zone.set' ? zone.id : zone;
    const send = async (name, value) => {
      await call(name, {world: world.name, zone: value, transient});
      await this.sync.refreshZones();
    };
    const undoing = this.undoing(id);
    const undo = () => send(...undoing)
      .then(() => toast('Undone.'), error => lastingToast(`Not undone: ${explain(error)}.`, undo));
    try {
      await send(op, zone);
    } catch (error) {
      lastingToast(`Not done: ${explain(error)}.`);
      return;
    }
    this.close();
    lastingToast(`${verb} “${world.titleOf(id)}”.`, undo);
  }
}
