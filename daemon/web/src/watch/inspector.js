// What is at a place: the daemon's answer to `locate`, and the entities there.
import {toLatLng} from '../canvas/view.js';
import {describeArming, describeControl} from '../common/describe.js';
import {byId, isDialogOpen, make, oneAtATime, setText, showList} from '../common/dom.js';
import {amount, joined, nameOf} from '../common/format.js';
import {distance} from '../common/geometry.js';
import {foldTabs} from '../common/tabs.js';
import {swatch} from '../common/theme.js';
import {call, reasonOf} from '../data/api.js';

const NEAR_PIXELS = 12;
const ENTITIES_MAX = 8;

const item = (faction, title, detail, action) =>
  make('li', {}, swatch(faction), make('div', {}, title, make('div.detail', {}, detail)), action);

export class Inspector {
  /** @param {Pick<import('../main.js').Page, 'world'|'view'|'card'|'editor'>} page */
  constructor({world, view, card, editor}) {
    Object.assign(this, {world, view, card, editor, point: null});
    const icon = L.divIcon({className: 'pin', iconSize: [12, 12]});
    this.pin = L.marker([0, 0], {icon, interactive: false, keyboard: false});
    this.locate = oneAtATime(() => this.loadZones());
    card.onOpen = () => this.close();
    world.on('entities', () => this.point && this.showEntities());
    world.on('states zones', this.locate);
    world.on('moment', () => this.close());
    byId('place-faction').onchange = this.locate;
    byId('place-close').onclick = () => this.close();
    document.addEventListener('keydown', ({key}) => key === 'Escape' && !isDialogOpen() && this.closeAll());
  }

  close() {
    if (byId('inspector').contains(document.activeElement)) this.view.element.focus();
    this.point = null;
    this.pin.remove();
    byId('inspector').hidden = true;
  }

  closeAll() {
    this.close();
    this.card.close();
  }

  /** A click on a lone entity opens its card. @param {import('../common/geometry.js').Point} point */
  pick(point) {
    const near = this.entitiesAt(point);
    if (near.length === 1) this.card.open(near[0].id);
    else this.open(point, this.world.isPast ? 'Zones can be asked about only in the present.' : '');
  }

  /** @param {import('../common/geometry.js').Point} point @param {string} note */
  open(point, note) {
    const {world, view} = this;
    this.card.close();
    foldTabs();
    this.point = point;
    const [across, up] = point.map(number => Number(number.toFixed(2)));
    this.pin.setLatLng(toLatLng(point)).addTo(view.map);
    setText(byId('place-title'), `x ${across}, ${world.up === 'y' ? 'z' : 'y'} ${up}`);
    setText(byId('place-note'), note);
    showList(byId('place-faction'), ['', ...world.factions()], String,
      name => new Option(name ? `as ${name}` : 'no faction', name));
    byId('place-faction').hidden = world.isPast;
    byId('place-zones').replaceChildren();
    byId('inspector').hidden = false;
    this.showEntities();
    this.locate();
  }

  entitiesAt(point) {
    const reach = NEAR_PIXELS / this.view.frame().scale;
    return [...this.world.entities.values()].filter(({at}) => distance(at, point) <= reach)
      .sort((a, b) => distance(a.at, point) - distance(b.at, point)).slice(0, ENTITIES_MAX);
  }

  showEntities() {
    const entities = this.entitiesAt(this.point).map(({id, faction, kind, label}) => ({id, faction, kind, label}));
    showList(byId('place-entities'), entities, JSON.stringify, ({id, faction, kind, label}) =>
      item(faction, nameOf(id, label), joined(faction || 'no faction', kind),
        make('button', {onclick: () => this.card.open(id), ariaLabel: `Show ${nameOf(id, label)}`}, 'Show')));
  }

  async loadZones() {
    const {point, world} = this;
    if (!point || world.isPast) return;
    const faction = byId('place-faction').value;
    const lines = await call('locate', {world: world.name, pos: point, faction}).then(
      ({zones}) => (zones.length ? zones.map(found => this.lineOf(found, faction)) :
        [{text: 'Outside every zone and band.'}]),
      error => [{text: `No answer: ${reasonOf(error)}.`}]);
    if (point !== this.point) return;
    const list = byId('place-zones');
    showList(list, lines, line => JSON.stringify({...line, detail: ''}), ({text, zone, owner, title}) =>
      (text ? make('li.empty', {}, text) :
        item(owner, title, '', world.canEdit && make('button', {onclick: () => this.editor.edit(zone)}, 'Edit'))));
    lines.forEach(({detail}, i) => detail && setText(list.children[i].querySelector('.detail'), detail));
  }

  lineOf({zone, owner, level, distance: signed, relation}, faction) {
    const {world} = this;
    const where = `${level === 'inside' ? 'Inside' : 'In the band'}, ${amount(Math.abs(signed))} from the edge`;
    const state = world.stateOf(zone);
    const detail =
      joined(where, faction && relation, describeArming(state, world.scheduleClock), describeControl(state));
    return {zone, owner, title: world.titleOf(zone), detail};
  }
}
