// What is at a place: the daemon's answer to `locate`, and the entities there.
import {call, explain} from './api.js';
import {byId, make} from './dom.js';
import {amount, joined, nameOf} from './format.js';
import {swatch} from './theme.js';
import {toLatLng} from './view.js';

const NEAR_PIXELS = 12;
const ENTITIES_MAX = 4;

const item = (faction, title, detail, action) =>
  make('li', {}, swatch(faction), make('div', {}, title, make('div.detail', {}, detail)), action);

function entityItem({id, faction, kind, label, height}) {
  const detail = joined(label && id, faction || 'no faction', kind, height !== null && `height ${amount(height)}`);
  return item(faction, nameOf(id, label), detail);
}

export class Inspector {
  /**
   * @param {import('./world.js').World} world @param {import('./view.js').View} view
   * @param {(id: string) => void} edit
   */
  constructor(world, view, edit) {
    Object.assign(this, {world, view, edit, faction: '', point: null});
    const icon = L.divIcon({className: 'pin', iconSize: [12, 12]});
    this.pin = L.marker([0, 0], {icon, interactive: false, keyboard: false});
    document.addEventListener('keydown', ({key}) => key === 'Escape' && this.close());
  }

  close() {
    if (byId('inspector').contains(document.activeElement)) this.view.element.focus();
    this.point = null;
    this.pin.remove();
    byId('inspector').hidden = true;
  }

  /** @param {import('./world.js').Point} point */
  async open(point) {
    const {world, view} = this;
    this.point = point;
    this.pin.setLatLng(toLatLng(point)).addTo(view.map);
    const reach = NEAR_PIXELS / view.frame().scale;
    const near = [...world.entities.values()]
      .filter(({at}) => Math.hypot(at[0] - point[0], at[1] - point[1]) <= reach).slice(0, ENTITIES_MAX);
    this.list = make('ul');
    const close = make('button.quiet', {onclick: () => this.close(), ariaLabel: 'Close'}, '✕');
    const title = make('h2', {}, `x ${point[0]}, ${world.up === 'y' ? 'z' : 'y'} ${point[1]}`);
    byId('inspector').replaceChildren(make('div.heading', {}, title, this.factionChoice(), close),
      make('ul', {}, ...near.map(entityItem)), this.list);
    byId('inspector').hidden = false;
    await this.locate();
  }

  factionChoice() {
    const options = this.world.factions().map(name => new Option(`as ${name}`, name));
    const select = make('select', {ariaLabel: 'Faction to ask as'}, new Option('no faction', ''), ...options);
    select.value = this.faction;
    select.onchange = () => {
      this.faction = select.value;
      this.locate();
    };
    return select;
  }

  async locate() {
    const {list} = this;
    try {
      const {zones} = await call('locate', {world: this.world.name, pos: this.point, faction: this.faction});
      list.replaceChildren(...zones.map(found => this.zoneItem(found)));
      if (!zones.length) list.append(make('li.empty', {}, 'Outside every zone and band.'));
    } catch (error) {
      list.replaceChildren(make('li.error', {}, explain(error)));
    }
  }

  zoneItem({zone, level, distance, relation}) {
    const {world} = this;
    const where = `${level === 'inside' ? 'Inside' : 'In the band'}, ${amount(Math.abs(distance))} from the edge`;
    const action = world.canEdit && make('button', {onclick: () => this.edit(zone)}, 'Edit');
    const owner = world.zones.has(zone) ? world.zones.get(zone).owner : null;
    return item(owner, world.titleOf(zone), joined(where, this.faction && relation), action);
  }
}
