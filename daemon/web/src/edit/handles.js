// The grips of the shape being edited, as markers for the mouse, touch and keyboard.
import {toLatLng, toPoint} from '../canvas/view.js';
import {minus, plus} from '../common/geometry.js';
import {gripsOf} from '../common/shapes.js';
import {showHint} from './drawing_tools.js';

const SHOWN_MAX = 300;
// A press that moves no further than this is a click.
const STILL_PIXELS = 2;
const isTouch = matchMedia('(pointer: coarse)').matches;
const SIZE_PIXELS = isTouch ? 32 : 20;
const ADVICE = isTouch ? 'Drag a point or a dot. Double-tap to remove.' :
  'Drag a point, or a small dot to add one. Double-click a point to remove it.';
const ARROWS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1]};

export class Handles {
  /**
   * @param {import('../canvas/view.js').View} view
   * @param {(shape: import('../common/shapes.js').Shape, gesture: object) => void} onChange
   *        all the changes of one drag have the same `gesture`
   */
  constructor(view, onChange) {
    Object.assign(this, {view, onChange, shape: null, origin: [0, 0], isDragging: false, isCrowded: false});
    // The names of the last two grips pressed.
    this.pressed = [];
    this.markers = L.layerGroup().addTo(view.map);
  }

  /**
   * @param {?import('../common/shapes.js').Shape} shape
   * @param {import('../common/geometry.js').Point} origin that its coordinates are from
   */
  show(shape, origin) {
    Object.assign(this, {shape, origin});
    if (!shape) this.pressed = [];
    if (this.isDragging) return;
    const focused = document.activeElement.gripName;
    const frame = this.view.frame();
    const grips = (shape ? gripsOf(shape, frame.scale) : [])
      .filter(({at}) => frame.shows([plus(at, origin), plus(at, origin)]));
    this.isCrowded = grips.length > SHOWN_MAX;
    this.markers.clearLayers();
    const elements = grips.filter(grip => !this.isCrowded || grip.role === 'whole').map(grip => this.add(grip));
    if (focused) (elements.find(each => each.gripName === focused) || this.view.element).focus({preventScroll: true});
  }

  advise() {
    showHint(this.shape && this.shape.polygon && (this.isCrowded ? 'Zoom in to move single points.' : ADVICE));
  }

  add(grip) {
    const icon = L.divIcon({className: `handle ${grip.role}`, iconSize: [SIZE_PIXELS, SIZE_PIXELS]});
    const zIndexOffset = grip.role === 'middle' ? -1000 : 0;
    const marker = L.marker(toLatLng(plus(grip.at, this.origin)), {icon, title: grip.name, zIndexOffset});
    const element = marker.addTo(this.markers).getElement();
    L.DomEvent.disableClickPropagation(element);
    element.setAttribute('role', 'button');
    element.onkeydown = event => this.onKey(event, grip);
    element.onpointerdown = event => event.button === 0 && this.drag(event, marker, grip);
    const remove = () => grip.removed && !this.isDragging && this.onChange(grip.removed(), {});
    // The double click that finishes a polygon ends on the grip that its first half made.
    element.ondblclick = () => this.pressed.filter(name => name === grip.name).length === 2 && remove();
    element.oncontextmenu = event => {
      event.preventDefault();
      remove();
    };
    return Object.assign(element, {gripName: grip.name});
  }

  // Leaflet's own dragging drops the first and last movements, so a point would miss the pointer.
  drag(press, marker, grip) {
    const {map} = this.view;
    const element = marker.getElement();
    const start = map.latLngToContainerPoint(marker.getLatLng());
    this.pressed = [...this.pressed.slice(-1), grip.name];
    element.focus({preventScroll: true});
    element.setPointerCapture(press.pointerId);
    element.onpointermove = ({clientX, clientY}) => {
      const shift = [clientX - press.clientX, clientY - press.clientY];
      this.isDragging = this.isDragging || Math.hypot(...shift) > STILL_PIXELS;
      if (!this.isDragging) return;
      marker.setLatLng(map.containerPointToLatLng(start.add(shift)));
      this.onChange(grip.moved(this.view.rounded(minus(toPoint(marker.getLatLng()), this.origin))), grip);
    };
    element.onlostpointercapture = () => {
      const wasDragged = this.isDragging;
      element.onpointermove = null;
      this.isDragging = false;
      if (wasDragged) this.show(this.shape, this.origin);
      else if (grip.role === 'middle') this.onChange(grip.moved(grip.at), grip);
    };
  }

  onKey(event, grip) {
    const arrow = grip.role !== 'middle' && ARROWS[event.key];
    if (arrow) {
      const step = (event.shiftKey ? 20 : 2) / this.view.frame().scale;
      this.onChange(grip.moved(this.view.rounded(grip.at.map((at, i) => at + arrow[i] * step))), grip.name);
    } else if (grip.role === 'middle' && event.key === 'Enter') {
      this.onChange(grip.moved(grip.at), grip);
    } else if (grip.removed && ['Delete', 'Backspace'].includes(event.key)) {
      this.onChange(grip.removed(), {});
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }
}
