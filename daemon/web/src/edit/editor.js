// Editing one zone. Nothing counts until Apply, and no draft is dropped without asking.
import {confirmed} from '../common/confirm.js';
import {byId, isDialogOpen, setText} from '../common/dom.js';
import {labelOfField} from '../common/field_labels.js';
import {boxOf, minus} from '../common/geometry.js';
import {centreOf, shifted, withHole} from '../common/shapes.js';
import {foldTabs} from '../common/tabs.js';
import {hideToast, lastingToast} from '../common/toast.js';
import {reasonOf} from '../data/api.js';
import {placedAt} from '../data/world.js';
import {NOWHERE, following} from './anchoring.js';
import {hideConflict, showConflict} from './conflict.js';
import {Draft, changedFields} from './draft.js';
import {DraftCheck} from './draft_check.js';
import {DrawingTools} from './drawing_tools.js';
import {inFormWords} from './form_errors.js';
import {Handles} from './handles.js';
import {planOf} from './lasting_edit.js';
import {ZoneForm} from './zone_form.js';

const TOUCH_SHARE = 0.6;

const isTouch = matchMedia('(pointer: coarse)');

export class Editor {
  /**
   * @param {Pick<import('../main.js').Page, 'world'|'view'|'scene'|'deletedZones'|'zoneEdits'|'relationForm'>} page
   * @param {() => void} onBegin
   */
  constructor({world, view, scene, deletedZones, zoneEdits, relationForm}, onBegin) {
    Object.assign(this, {world, view, scene, deletedZones, zoneEdits, onBegin, draft: null, isSending: false});
    this.form = new ZoneForm(world, (values, gesture) => this.change(this.withAnchor(values), gesture));
    this.handles = new Handles(view, (shape, gesture) => this.change({shape}, gesture));
    this.check = new DraftCheck(world, view, spec => this.onChecked(spec));
    this.tools = new DrawingTools(view, () => this.onSketching(), (shape, isHole) => this.onSketched(shape, isHole));
    view.map.on('moveend', () => this.showHandles());
    world.on('zones', () => this.compare());
    world.on('loaded moment', () => Object.assign(byId('tools'), {hidden: !world.canEdit}));
    world.on('opened', hideToast);
    Object.entries({
      'undo': () => this.travel('undo'),
      'redo': () => this.travel('redo'),
      'cancel': () => this.mayLeave(),
      'delete': () => this.remove('Deleted', 'zone.delete'),
      'revert': () => this.remove('Reverted', 'zone.revert'),
      'add-hole': () => this.tools.startHole(),
      'remove-holes': () => this.change({shape: {polygon: this.draft.values.shape.polygon}}, {}),
      'add-enemy': () => relationForm.open({owner: this.draft.values.owner.trim() || '*'}),
      'keep-mine': () => this.keepMine(),
      'drop-mine': () => this.close(),
    }).forEach(([id, onclick]) => Object.assign(byId(id), {onclick}));
    byId('editor').onsubmit = event => {
      event.preventDefault();
      this.apply();
    };
    document.addEventListener('keydown', event => isDialogOpen() || this.onKey(event));
    window.addEventListener('beforeunload', event => this.hasWork && event.preventDefault());
  }

  get hasWork() {
    return this.tools.hasWork || (this.draft !== null && this.draft.isChanged);
  }

  async mayDiscard() {
    return !this.hasWork || confirmed('Discard your changes to this zone?', 'Discard', 'Keep editing');
  }

  /** Closes the editor, asking first if that loses work. @returns {Promise<boolean>} whether it is closed */
  async mayLeave() {
    if (!await this.mayDiscard()) return false;
    if (this.draft || this.tools.sketch) this.close();
    return true;
  }

  /** @param {import('../common/geometry.js').Point} point @returns {boolean} whether the click was the editor's */
  takesPick(point) {
    if (!this.tools.sketch) return this.draft !== null;
    this.tools.place(point);
    return true;
  }

  /** @param {string} id of a zone */
  async edit(id) {
    const {world, view, zoneEdits} = this;
    if (!await this.mayLeave() || !world.zones.has(id)) return;
    const zone = world.zones.get(id);
    this.open(new Draft(zoneEdits.baseOf(id), zoneEdits.isTemporary(id)));
    // A zone that follows is edited where its anchor is now, facing north.
    const placed = placedAt(zone, {pos: this.draft.values.origin, heading: 0});
    // Fingers need the points further apart, more than they need to see the band.
    if (isTouch.matches) view.fit(boxOf(placed.edge.flat(2)), TOUCH_SHARE);
    else view.showZone(placed);
  }

  open(draft) {
    this.onBegin();
    hideToast();
    foldTabs();
    this.setDraft(draft);
    this.form.open(draft);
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
    this.draft = draft;
    this.check.follow(draft);
    hideConflict();
    this.scene.hideZone(draft && !draft.isNew ? draft.id : null);
    byId('editor').hidden = !draft;
    byId('browse').hidden = draft !== null;
    document.body.classList.toggle('editing', draft !== null);
  }

  onSketching() {
    this.deletedZones.refresh();
    this.onBegin();
    hideToast();
    this.showHandles();
  }

  // A shape drawn while a zone is open becomes that zone's, or a hole in it.
  onSketched(drawn, isHole) {
    const {world, draft} = this;
    if (drawn && draft) {
      const shape = shifted(drawn, minus(NOWHERE, draft.values.origin));
      this.change({shape: isHole ? withHole(draft.values.shape, shape) : shape}, {});
    } else if (drawn) {
      const taken = new Set([...world.zones.keys(), ...this.deletedZones.list().map(({id}) => id)]);
      let number = 1;
      while (taken.has(`zone-${number}`)) number++;
      const spec = {id: `zone-${number}`, ...drawn};
      this.open(new Draft({spec, version: null, edits: null, origin: NOWHERE}, false));
    }
    this.showHandles();
  }

  withAnchor(values) {
    if (values.follow === undefined) return values;
    const anchor = this.world.entities.get(values.follow.trim());
    const changed = following(this.draft.values, values.follow, anchor);
    this.view.reveal(centreOf(shifted(changed.shape, changed.origin)));
    return changed;
  }

  onKey(event) {
    const {sketch} = this.tools;
    const isUndoKey = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === 'z';
    if (event.key === 'Escape' && sketch) this.tools.giveUp();
    else if (event.key === 'Escape' && this.draft) this.mayLeave();
    else if (isUndoKey && sketch) this.tools.takeBack();
    else if (isUndoKey && this.draft) this.travel(event.shiftKey ? 'redo' : 'undo');
    else return;
    event.preventDefault();
  }

  change(values, gesture) {
    if (!this.draft) return;
    this.draft.change(values, gesture);
    this.show();
  }

  travel(direction) {
    this.draft[direction]();
    this.show();
  }

  onChecked(spec) {
    if (spec) this.form.showDefaults(spec);
    this.showButtons();
  }

  show() {
    this.form.show(this.draft);
    this.check.follow(this.draft);
    this.showHandles();
    this.showButtons();
  }

  showButtons() {
    const {draft, world} = this;
    const isBlocked = this.isSending || !byId('conflict').hidden;
    byId('undo').disabled = !draft.past.length;
    byId('redo').disabled = !draft.future.length;
    byId('delete').hidden = draft.isNew;
    byId('revert').hidden = draft.isNew || !['changed', 'pinned'].includes(world.edited.get(draft.id));
    byId('delete').disabled = byId('revert').disabled = isBlocked;
    byId('apply').disabled = isBlocked || (!this.tools.sketch && (this.check.errors.length > 0 || !draft.isChanged));
    setText(byId('apply'), this.isSending ? 'Applying…' : 'Apply');
  }

  showHandles() {
    const {draft, tools} = this;
    this.handles.show(draft && !tools.sketch ? draft.values.shape : null, draft ? draft.values.origin : NOWHERE);
    if (!tools.sketch) this.handles.advise();
    if (draft) this.showButtons();
  }

  // Looks for a change that someone else has made to the draft's zone.
  compare() {
    const {draft, zoneEdits} = this;
    if (!draft || this.isSending) return;
    const base = zoneEdits.baseOf(draft.id);
    hideConflict();
    if (!draft.isNew && (!base || base.version !== draft.base.version)) {
      const isHarmless = base && (!draft.isChanged || !changedFields(base.spec, draft.base.spec).length);
      if (isHarmless) draft.rebase(base, zoneEdits.isTemporary(draft.id));
      else showConflict(draft.base.spec, base && base.spec, zoneEdits.hasExpired(draft.base));
    }
    this.show();
  }

  // A deleted zone comes back whole, as a new one, and without the values of the mission that it was deleted in.
  keepMine() {
    const {draft, zoneEdits} = this;
    const {spec, lasting} = draft.base;
    const base = zoneEdits.baseOf(draft.id) || {...draft.base, spec: lasting || spec, lasting: null, version: null};
    draft.rebase(base, zoneEdits.isTemporary(draft.id));
    this.compare();
    byId('apply').focus();
  }

  async mayApply({madeLasting}) {
    const [ambiguity] = this.form.ambiguities;
    if (ambiguity && !await confirmed(`${ambiguity} Save the name itself as an id?`, 'Save', 'Keep editing')) {
      return false;
    }
    const fields = madeLasting.map(key => `“${labelOfField(key)}”`).join(' and ');
    return !fields || confirmed(`Your change builds on this mission’s ${fields}. Make that last too? ` +
      'If not, choose “Only until the next mission”.', 'Make it last', 'Keep editing');
  }

  async apply() {
    const {draft, tools} = this;
    if (tools.hasWork && !await tools.settle()) return;
    if (tools.sketch) tools.end(null);
    if (!draft.isChanged) return;
    const {id, base: seen, values: sent} = draft;
    const plan = planOf(draft);
    if (!await this.mayApply(plan) || !await this.send(() => this.zoneEdits.apply(seen, plan, sent.transient))) return;
    const base = this.zoneEdits.baseOf(id);
    if (!base || (draft.values === sent && !tools.hasWork)) {
      this.close();
      return;
    }
    // What was changed while the daemon was answering is still a draft.
    draft.rebase(base, this.zoneEdits.isTemporary(id), sent);
    this.setDraft(draft);
    this.form.open(draft);
    this.show();
  }

  async remove(verb, op) {
    if (!await this.mayDiscard()) return;
    const {id, base, values: {transient}} = this.draft;
    if (await this.send(() => this.zoneEdits.commit(verb, op, id, base, {transient}))) this.close();
  }

  /** @returns {Promise<boolean>} whether it was done, and the same draft is still open */
  async send(commit) {
    const {draft} = this;
    this.isSending = true;
    this.showButtons();
    const error = await commit().then(() => null, failure => failure);
    this.isSending = false;
    if (error || draft !== this.draft) this.compare();
    if (error && byId('conflict').hidden) lastingToast(`Not done. ${inFormWords(reasonOf(error), draft.id).text}.`);
    return !error && draft === this.draft;
  }
}
