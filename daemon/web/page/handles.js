// The grips of the shape being edited, as markers for the mouse, touch and keyboard.
import {gripsOf} from './shapes.js';
import {toLatLng, toPoint} from './view.js';

const SHOWN_MAX = 300;
const SIZE_PIXELS = matchMedia('(pointer: coarse)').matches ? 32 : 20;
const ARROWS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1]};

export class Handles {
  /**
   * @param {import('./view.js').View} view
   * @param {(shape: import('./shapes.js').Shape, gesture: object) => void} onChange
   *        all the changes of one drag have the same `gesture`
   */
  constructor(view, onChange) {
    Object.assign(this, {view, onChange, shape: null, isDragging: false, isCrowded: false});
    this.markers = L.layerGroup().addTo(view.map);
  }

  /** @param {?import('./shapes.js').Shape} shape */
  show(shape) {
    this.shape = shape;
    if (this.isDragging) return;
    const focused = document.activeElement.gripName;
    const frame = this.view.frame();
    const grips = (shape ? gripsOf(shape, frame.scale) : []).filter(({at}) => frame.shows([at, at]));
    this.isCrowded = grips.length > SHOWN_MAX;
    this.markers.clearLayers();
    const elements = grips.filter(grip => !this.isCrowded || grip.role === 'whole').map(grip => this.add(grip));
    if (focused) (elements.find(each => each.gripName === focused) || this.view.element).focus({preventScroll: true});
  }

  add(grip) {
    const icon = L.divIcon({className: `handle ${grip.role}`, iconSize: [SIZE_PIXELS, SIZE_PIXELS]});
    const zIndexOffset = grip.role === 'middle' ? -1000 : 0;
    const marker = L.marker(toLatLng(grip.at), {icon, draggable: true, title: grip.name, zIndexOffset});
    marker.on('dragstart', () => this.setDragging(true));
    marker.on('drag', () => this.onChange(grip.moved(this.view.rounded(toPoint(marker.getLatLng()))), grip));
    // Leaflet is still using the marker when it tells of the end.
    marker.on('dragend', () => setTimeout(() => this.setDragging(false)));
    if (grip.role === 'middle') marker.on('click', () => this.onChange(grip.moved(grip.at), grip));
    if (grip.removed) marker.on('dblclick contextmenu', () => this.onChange(grip.removed(), {}));
    const element = marker.addTo(this.markers).getElement();
    element.setAttribute('role', 'button');
    element.addEventListener('keydown', event => this.onKey(event, grip));
    element.addEventListener('pointerdown', () => element.focus({preventScroll: true}));
    return Object.assign(element, {gripName: grip.name});
  }

  setDragging(isDragging) {
    this.isDragging = isDragging;
    this.show(this.shape);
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
