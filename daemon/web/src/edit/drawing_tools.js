// The buttons that start a new shape, and the clicks and keys that go on with it.
import {paintCrossings, paintDraft} from '../canvas/paint_draft.js';
import {toPoint} from '../canvas/view.js';
import {confirmed} from '../common/confirm.js';
import {byId, make} from '../common/dom.js';
import {crossingsOf} from '../common/geometry.js';
import {ringsOf} from '../common/shapes.js';
import {Sketch} from './sketch.js';

const FORMS = ['polygon', 'circle', 'rectangle'];

/** @param {?string} text @param {...(Node|false)} buttons */
export function showHint(text, ...buttons) {
  byId('hint').replaceChildren(make('span', {}, text), ...buttons.filter(Boolean));
  byId('hint').hidden = !text;
}

export class DrawingTools {
  /**
   * @param {import('../canvas/view.js').View} view @param {() => void} onStart
   * @param {(shape: ?import('../common/shapes.js').Shape, isHole: boolean) => void} onEnd null if it was given up
   */
  constructor(view, onStart, onEnd) {
    Object.assign(this, {view, onStart, onEnd, sketch: null});
    this.redraw = view.addLayer('sketch', (context, frame) => this.paint(context, frame),
      () => this.sketch !== null && this.sketch.points.length > 0);
    FORMS.forEach(form => Object.assign(byId(`draw-${form}`), {onclick: () => this.toggle(form)}));
    view.map.on('mousemove', ({latlng}) => this.aim(latlng));
    view.map.on('move', () => view.element.matches(':focus-visible') && this.aim(view.map.getCenter()));
  }

  /** Whether enough is drawn to be missed. */
  get hasWork() {
    return this.sketch !== null && this.sketch.points.length > 1;
  }

  async toggle(form) {
    const wasActive = this.sketch && this.sketch.form === form;
    if (await this.giveUp() && !wasActive) this.start(form, false);
  }

  async startHole() {
    if (await this.giveUp()) this.start('polygon', true);
  }

  start(form, isHole) {
    this.sketch = new Sketch(form, isHole);
    this.onStart();
    this.show();
    this.view.element.focus();
  }

  /** @returns {Promise<boolean>} whether no sketch is left */
  async giveUp() {
    if (this.hasWork && !await confirmed('Discard this outline?', 'Discard', 'Keep drawing')) return false;
    if (this.sketch) this.end(null);
    return true;
  }

  /** Finishes the sketch if it can be, or else drops it, once the user agrees. @returns {Promise<boolean>} */
  async settle() {
    const {sketch} = this;
    if (!sketch.canFinish) return this.giveUp();
    const agrees = await confirmed('This outline is not finished.', 'Finish and apply', 'Keep drawing');
    if (agrees) this.end(sketch.shape());
    return agrees;
  }

  /** @param {?import('../common/shapes.js').Shape} shape */
  end(shape) {
    const {isHole} = this.sketch;
    this.sketch = null;
    this.show();
    this.onEnd(shape, isHole);
  }

  paint(context, frame) {
    const {sketch} = this;
    paintDraft(context, frame, sketch.preview(), false, sketch.points);
    if (sketch.canFinish) paintCrossings(context, frame, crossingsOf(ringsOf(sketch.shape())));
  }

  /** @param {import('../common/geometry.js').Point} point */
  place(point) {
    if (this.sketch.add(point, this.view.frame().scale)) this.end(this.sketch.shape());
    else this.show();
  }

  takeBack() {
    this.sketch.points.pop();
    this.show();
  }

  aim(latlng) {
    if (!this.sketch) return;
    this.sketch.pointer = toPoint(latlng);
    this.redraw();
  }

  show() {
    const {sketch} = this;
    FORMS.forEach(form => byId(`draw-${form}`).setAttribute('aria-pressed', !!sketch && sketch.form === form));
    this.view.element.classList.toggle('drawing', sketch !== null);
    const button = (label, onclick) => make('button', {onclick}, label);
    showHint(sketch && sketch.hint,
      sketch && sketch.points.length > 0 && button('Undo', () => this.takeBack()),
      sketch && sketch.canFinish && button('Finish', () => this.end(sketch.shape())));
    this.redraw();
  }
}
