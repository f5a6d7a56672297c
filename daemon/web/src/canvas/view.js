// The map: Leaflet for panning and zooming, and canvases that follow it.
import {byId, make, throttled} from '../common/dom.js';
import {onThemeChange} from '../common/theme.js';

/** @typedef {import('../common/geometry.js').Point} Point */
/** @typedef {{width: number, height: number, scale: number, left: number, top: number,
 *             toScreen: (point: Point) => Point, shows: (box: [Point, Point]) => boolean}} Frame
 *  `scale` is pixels a unit; `left` and `top` are ground coordinates */

const CLOSE_ZOOM = -1;
const EDGE_PIXELS = 30;
const CROWDED_PAN_MS = 150;

/** @param {Point} point @returns {L.LatLng} */
export const toLatLng = ([x, y]) => L.latLng(y, x);
/** @param {L.LatLng} place @returns {Point} */
export const toPoint = place => [place.lng, place.lat];

export class View {
  constructor() {
    this.element = byId('map');
    this.map = L.map(this.element, {
      crs: L.CRS.Simple, center: [0, 0], zoom: 0, minZoom: -24, maxZoom: 8, zoomSnap: 0, zoomDelta: 0.75,
      zoomAnimation: false, zoomControl: false, attributionControl: false, tap: false,
      doubleClickZoom: false, keyboardPanDelta: 40, wheelDebounceTime: 10,
    });
    this.pane = this.map.createPane('canvases');
    this.pane.style.zIndex = 450;
    this.layers = [];
    // The canvases move with the map, so those that are slow to paint can lag behind a pan unnoticed.
    Object.assign(this, {isCrowded: false, isPanning: false});
    this.redrawSoon = throttled(() => this.redraw(), CROWDED_PAN_MS);
    this.map.on('movestart moveend', ({type}) => Object.assign(this, {isPanning: type === 'movestart'}));
    this.map.on('move', () => (this.isCrowded ? this.redrawSoon() : this.redraw()));
    this.map.on('zoom moveend resize', () => this.redraw());
    onThemeChange(() => this.redraw());
    new ResizeObserver(() => this.map.invalidateSize()).observe(this.element);
    // Leaflet focuses the map at a click, which a browser may take for the keyboard's doing.
    ['pointerdown', 'keydown'].forEach(type =>
      document.addEventListener(type, () => document.body.classList.toggle('pointing', type === 'pointerdown'), true));
    byId('zoom-in').onclick = () => this.map.zoomIn();
    byId('zoom-out').onclick = () => this.map.zoomOut();
  }

  /**
   * Adds a canvas above those so far.
   * @param {string} name
   * @param {(context: CanvasRenderingContext2D, frame: Frame) => (boolean|void)} paint
   *        returns true to be called again for the next frame
   * @param {() => boolean} isNeeded for even an empty canvas costs time in every frame
   * @returns {() => void} asks for it to be painted again
   */
  addLayer(name, paint, isNeeded = () => true) {
    const canvas = this.pane.appendChild(make('canvas', {id: `${name}-layer`}));
    let isDue = false;
    const redraw = () => (this.isCrowded && this.isPanning ? this.redrawSoon() : paintNextFrame());
    const paintNextFrame = () => {
      if (isDue) return;
      isDue = true;
      requestAnimationFrame(() => {
        isDue = false;
        const frame = this.frame();
        canvas.hidden = !frame.width || !frame.height || !isNeeded();
        if (!canvas.hidden && paint(this.prepare(canvas, frame), frame)) redraw();
      });
    };
    this.layers.push(paintNextFrame);
    paintNextFrame();
    return redraw;
  }

  redraw() {
    this.layers.forEach(paintNextFrame => paintNextFrame());
  }

  prepare(canvas, {width, height}) {
    const [across, down] = [width, height].map(pixels => Math.round(pixels * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down) {
      Object.assign(canvas, {width: across, height: down});
      Object.assign(canvas.style, {width: `${width}px`, height: `${height}px`});
    }
    L.DomUtil.setPosition(canvas, this.map.containerPointToLayerPoint([0, 0]));
    const context = canvas.getContext('2d');
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, width, height);
    context.lineJoin = 'round';
    return context;
  }

  /** @returns {Frame} */
  frame() {
    const {x: width, y: height} = this.map.getSize();
    const scale = 2 ** this.map.getZoom();
    const [left, top] = toPoint(this.map.containerPointToLatLng([0, 0]));
    const [right, bottom] = [left + width / scale, top - height / scale];
    return {
      width, height, scale, left, top,
      toScreen: ([x, y]) => [(x - left) * scale, (top - y) * scale],
      shows: ([low, high]) => high[0] >= left && low[0] <= right && high[1] >= bottom && low[1] <= top,
    };
  }

  /** @param {Point} point @returns {Point} with no more decimals than a pixel can tell */
  rounded(point) {
    const decimals = Math.max(0, Math.ceil(Math.log10(2 ** this.map.getZoom())));
    return point.map(number => Number(number.toFixed(decimals)));
  }

  /** @param {(point: Point) => void} listener for a click, or Enter at the centre */
  onPick(listener) {
    this.map.on('click', event => listener(this.rounded(toPoint(event.latlng))));
    this.element.addEventListener('keydown', event => {
      if (event.key !== 'Enter' || event.target !== this.element) return;
      event.preventDefault();
      listener(this.rounded(toPoint(this.map.getCenter())));
    });
  }

  /** @param {[Point, Point]} box @param {number} share of the map that it is to fill */
  fit(box, share) {
    const {x: width, y: height} = this.map.invalidateSize().getSize();
    const [low, high] = box;
    const scale = Math.min(width / (high[0] - low[0]), height / (high[1] - low[1]));
    const zoom = Number.isFinite(scale) ? Math.log2(scale * share) : CLOSE_ZOOM;
    this.map.setView(toLatLng([(low[0] + high[0]) / 2, (low[1] + high[1]) / 2]), zoom, {animate: false});
  }

  /** @param {?import('../data/world.js').Zone} zone on the ground */
  showZone(zone) {
    if (zone) this.fit(zone.box, 0.55);
  }

  /** Centres on a place, and comes closer if the map is far out. @param {Point} point */
  goTo(point) {
    this.map.invalidateSize().setView(toLatLng(point), Math.max(this.map.getZoom(), CLOSE_ZOOM), {animate: false});
  }

  /** @param {Point} point @returns {boolean} whether it is well within the map, and under no card */
  isInSight(point) {
    const {x, y} = this.map.latLngToContainerPoint(toLatLng(point));
    const {left, top, width, height} = this.element.getBoundingClientRect();
    const isCovered = [...document.querySelectorAll('.sheet')].map(card => card.getBoundingClientRect())
      .some(card => left + x > card.left && left + x < card.right && top + y > card.top && top + y < card.bottom);
    return Math.min(x, y, width - x, height - y) > EDGE_PIXELS && !isCovered;
  }

  /** Pans only if the place is out of sight. @param {Point} point */
  reveal(point) {
    if (!this.isInSight(point)) this.map.panTo(toLatLng(point), {animate: false});
  }
}
