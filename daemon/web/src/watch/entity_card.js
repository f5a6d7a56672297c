// One entity, kept up to date: who and where it is, and why it does or does not count at a zone.
import {byId, make, oneAtATime, setText, showList, throttled} from '../common/dom.js';
import {amount, compassPoint, joined, nameOf} from '../common/format.js';
import {distance, middle} from '../common/geometry.js';
import {foldTabs} from '../common/tabs.js';
import {swatch} from '../common/theme.js';
import {call, reasonOf} from '../data/api.js';

const EXPLAIN_MS = 1000;
const EXPLAINED_MAX = 3;
const OFFERED_MAX = 100;
const VERDICTS = {intruder: 'Intruder', dwell: 'Counts soon', unknown: 'Not known'};

function whereIs({at, height, heading}, world) {
  return joined(`x ${amount(at[0])}, ${world.up === 'y' ? 'z' : 'y'} ${amount(at[1])}`,
    height !== null && `height ${amount(height)}`, heading !== undefined && `facing ${compassPoint(heading)}`);
}

// The daemon's sentence goes by ids, and the page by names.
function withNames({text, zone}, id, world) {
  const {label} = world.entities.get(id) || {};
  const subject = `"${id}"${label ? ` (${label})` : ''}`;
  const named = text.startsWith(subject) ? nameOf(id, label) + text.slice(subject.length) : text;
  return named.replace(`zone "${zone}"`, () => world.titleOf(zone));
}

export class EntityCard {
  /** @param {Pick<import('../main.js').Page, 'world'|'view'|'scene'>} page */
  constructor({world, view, scene}) {
    Object.assign(this, {world, view, scene, id: null, onOpen: () => {}});
    this.explain = oneAtATime(() => this.loadReasons());
    const explainSoon = throttled(this.explain, EXPLAIN_MS);
    world.on('entities', () => {
      if (this.id === null) return;
      this.show();
      explainSoon();
    });
    world.on('opened', () => this.close());
    // A zone that was of interest at a past event says little of where they are now.
    let wasPast = false;
    world.on('moment', () => {
      if (wasPast && !world.isPast) byId('card-zone').value = '';
      wasPast = world.isPast;
    });
    byId('card-close').onclick = () => this.close();
    byId('card-zone').onchange = this.explain;
    byId('card-zone').onfocus = () => this.offerZones(byId('card-zone').value);
    // Whoever moves the map elsewhere does not want it moved back.
    view.map.on('move', () => {
      const entity = world.entities.get(this.id);
      if (entity && !view.isInSight(entity.at)) byId('card-follow').checked = false;
    });
  }

  /** Opens the card, and keeps the entity in sight. @param {string} id */
  goTo(id) {
    this.open(id);
    if (this.world.entities.has(id)) this.view.goTo(this.world.entities.get(id).at);
    byId('card-follow').checked = true;
  }

  /** @param {string} id @param {string} zone to explain; empty for those that it is in, or else the nearest */
  open(id, zone = '') {
    this.onOpen();
    foldTabs();
    this.id = id;
    this.scene.choose(id);
    setText(byId('card-title'), nameOf(id));
    byId('card-follow').checked = false;
    byId('card-reasons').replaceChildren();
    byId('card').hidden = false;
    this.offerZones(zone);
    this.show();
    this.explain();
  }

  close() {
    if (byId('card').contains(document.activeElement)) this.view.element.focus();
    this.id = null;
    this.scene.choose(null);
    byId('card').hidden = true;
  }

  offerZones(chosen) {
    const {at} = this.world.entities.get(this.id) || {at: [0, 0]};
    const zones = [...this.world.zones.values()].map(zone => this.world.onGround(zone.id) || zone)
      .sort((a, b) => distance(at, middle(...a.box)) - distance(at, middle(...b.box)))
      .filter(({id}, i) => i < OFFERED_MAX || id === chosen);
    byId('card-zone').replaceChildren(new Option('Zones here, or the nearest', ''),
      ...zones.map(({id, title}) => new Option(title, id, false, id === chosen)));
  }

  show() {
    const entity = this.world.entities.get(this.id);
    const {faction, kind, label} = entity || {};
    if (entity) setText(byId('card-title'), nameOf(this.id, label));
    byId('card-swatch').replaceChildren(swatch(faction));
    setText(byId('card-who'), joined(entity && (faction || 'no faction'), kind, `id ${this.id}`));
    setText(byId('card-where'),
      entity ? whereIs(entity, this.world) : `Not on the map ${this.world.isPast ? 'then' : 'now'}`);
    if (entity && byId('card-follow').checked) this.view.reveal(entity.at);
  }

  zonesToExplain() {
    if (byId('card-zone').value) return [byId('card-zone').value];
    const zones = [...this.world.states.values()].filter(({present}) => present.some(each => each.entity === this.id))
      .sort((a, b) => !a.episode - !b.episode).map(state => state.zone);
    return zones.length ? zones.slice(0, EXPLAINED_MAX) : [null];
  }

  async loadReasons() {
    const {id, world} = this;
    if (id === null) return;
    const reasons = await Promise.all(this.zonesToExplain().map(zone =>
      call('explain', {world: world.name, entity: id, zone, at: world.at})
        .catch(error => ({why: 'unknown', zone, text: `No answer: ${reasonOf(error)}.`}))));
    if (id !== this.id) return;
    const list = byId('card-reasons');
    showList(list, reasons, ({zone, why}, i) => JSON.stringify([zone, why, i]), ({zone, why}) => make(`li.${why}`, {},
      make('strong', {}, `${VERDICTS[why] || 'Does not count'}${zone ? ` at ${world.titleOf(zone)}` : ''}`),
      make('p')));
    reasons.forEach((reason, i) => setText(list.children[i].lastChild, withNames(reason, id, world)));
  }
}
