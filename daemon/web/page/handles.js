// The grips of the shape being edited, as markers for the mouse, touch and keyboard.
import {gripsOf} from './shapes.js';
import {toLatLng, toPoint} from './view.js';

const SHOWN_MAX = 300;
// A press that moves no further than this is a click.
const STILL_PIXELS = 2;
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
    const marker = L.marker(toLatLng(grip.at), {icon, title: grip.name, zIndexOffset});
    const element = marker.addTo(this.markers).getElement();
    L.DomEvent.disableClickPropagation(element);
    element.setAttribute('role', 'button');
    element.onkeydown = event => this.onKey(event, grip);
    element.onpointerdown = event => event.button === 0 && this.drag(event, marker, grip);
    element.ondblclick = element.oncontextmenu = event => {
      event.preventDefault();
      if (grip.removed && !this.isDragging) this.onChange(grip.removed(), {});
    };
    return Object.assign(element, {gripName: grip.name});
  }

  // Leaflet's own dragging drops the first and last movements, so a point would miss the pointer.
  drag(press, marker, grip) {
    const {map} = this.view;
    const element = marker.getElement();
    const start = map.latLngToContainerPoint(marker.getLatLng());
    element.focus({preventScroll: true});
    element.setPointerCapture(press.pointerId);
    element.onpointermove = ({clientX, clientY}) => {
      const shift = [clientX - press.clientX, clientY - press.clientY];
      this.isDragging = this.isDragging || Math.hypot(...shift) > STILL_PIXELS;
      if (!this.isDragging) return;
      marker.setLatLng(map.containerPointToLatLng(start.add(shift)));
      this.onChange(grip.moved(this.view.rounded(toPoint(marker.getLatLng()))), grip);
    };
    element.onlostpointercapture = () => {
      const wasDragged = this.isDragging;
      element.onpointermove = null;
      this.isDragging = false;
      if (wasDragged) this.show(this.shape);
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
