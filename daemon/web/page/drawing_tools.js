// The buttons that start a new shape, and the clicks and keys that go on with it.
import {byId, make} from './dom.js';
import {paintDraft} from './paint_draft.js';
import {Sketch} from './sketch.js';
import {toPoint} from './view.js';

const FORMS = ['polygon', 'circle', 'rectangle'];

/** @param {?string} text @param {...(Node|false)} buttons */
export function showHint(text, ...buttons) {
  byId('hint').replaceChildren(make('span', {}, text), ...buttons.filter(Boolean));
  byId('hint').hidden = !text;
}

export class DrawingTools {
  /**
   * @param {import('./view.js').View} view @param {() => void} onStart
   * @param {(shape: ?import('./shapes.js').Shape) => void} onEnd null if it was given up
   */
  constructor(view, onStart, onEnd) {
    Object.assign(this, {view, onStart, onEnd, sketch: null});
    this.redraw = view.addLayer('sketch',
      (context, frame) => paintDraft(context, frame, this.sketch.preview(), false, this.sketch.points),
      () => this.sketch !== null && this.sketch.points.length > 0);
    for (const form of FORMS) {
      byId(`draw-${form}`).onclick = () => (this.sketch && this.sketch.form === form ? this.end(null) :
        this.start(form));
    }
    view.map.on('mousemove', ({latlng}) => this.aim(latlng));
    view.map.on('move', () => view.element.matches(':focus-visible') && this.aim(view.map.getCenter()));
  }

  start(form) {
    this.sketch = new Sketch(form);
    this.onStart();
    this.show();
    this.view.element.focus();
  }

  /** @param {?import('./shapes.js').Shape} shape */
  end(shape) {
    this.sketch = null;
    this.show();
    this.onEnd(shape);
  }

  /** @param {import('./world.js').Point} point */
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
