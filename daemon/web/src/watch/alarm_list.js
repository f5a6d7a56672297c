// The alarms that are open now, in every world. One at a time opens to the list of its intruders.
import {byId, make, oneAtATime, setText, showList, steerByArrows, throttled} from '../common/dom.js';
import {counted, depths, duration, joined, who} from '../common/format.js';
import {badge, row} from '../common/rows.js';
import {foldTabs} from '../common/tabs.js';
import {lacksEnemies, troubleOf} from '../data/all_worlds.js';
import {daemonNow} from '../data/api.js';
import {intrudersIn, loadIntruders, showIntruders} from './intruder_list.js';

const LISTED_MAX = 200;
const NAMED_MAX = 3;

const keyOf = alarm => `${alarm.world} ${alarm.episode}`;

function detailOf(alarm, world) {
  const known = alarm.world === world.name && !world.isPast ? intrudersIn(world.stateOf(alarm.zone)) : [];
  const names = known.length === alarm.intruders && known.length <= NAMED_MAX ? known.map(who).join(', ') : '';
  const count = alarm.intruders ? depths(alarm) : 'Empty now; clears after its hold';
  return joined(count, names);
}

// "All clear" is said only when every world is known to be watched.
function calmOf({connection, allWorlds, world}) {
  const all = [...allWorlds.byName.values()];
  if (!connection.isCurrent) return ['Not known', 'The daemon is out of reach.'];
  if (!all.some(summary => summary.isOnline)) return ['Nothing is being watched', ''];
  const isUnheard = world.isLoaded && !allWorlds.byName.has(world.name);
  const offline = all.filter(summary => !summary.isOnline).length + Number(isUnheard);
  const troubled = all.filter(troubleOf).length;
  const harmless = all.filter(summary => lacksEnemies(summary) && !(world.hasNoEnemies && summary.name === world.name));
  const doubts = joined(offline && `${counted(offline, 'world')} offline`,
    troubled && `${counted(troubled, 'world')} with refused reports`, world.hasNoEnemies && 'No enemies are set',
    harmless.length && `${counted(harmless.length, 'world')} with no enemies`,
    !allWorlds.isToldOfTrouble && 'This token is not told of refused reports');
  return [doubts ? 'No open alarms' : 'All clear', doubts];
}

class AlarmList {
  constructor(page) {
    /** `opened` is {alarm, lines}. */
    Object.assign(this, {page, opened: null});
    this.loadOpened = oneAtATime(() => this.load());
  }

  async toggle(alarm) {
    const {navigation, world, view, inspector} = this.page;
    const wasOpen = this.isOpen(alarm) && alarm.world === world.name && !world.isPast;
    this.opened = wasOpen ? null : {alarm, lines: []};
    inspector.closeAll();
    foldTabs();
    this.show();
    this.loadOpened();
    if (!wasOpen && await navigation.go(alarm.world)) view.showZone(world.onGround(alarm.zone));
  }

  isOpen(alarm) {
    return this.opened !== null && keyOf(this.opened.alarm) === keyOf(alarm);
  }

  async load() {
    const {opened} = this;
    if (!opened || document.hidden) return;
    const isFirst = !opened.lines.length;
    opened.lines = await loadIntruders(opened.alarm);
    this.show();
    const item = byId('alarm-list').querySelector('li:has(> [aria-expanded=true])');
    if (isFirst && item) item.scrollIntoView({block: 'nearest'});
  }

  build(alarm) {
    const onclick = () => this.toggle(alarm);
    return make('li', {}, row({lead: badge(''), title: '', trail: make('time'), detail: '', onclick}),
      make('ul.intruders'));
  }

  fill(item, alarm) {
    const {navigation, world, card} = this.page;
    if (item.className !== alarm.status) {
      item.className = alarm.status;
      item.querySelector('.badge').replaceWith(badge(alarm.status));
    }
    item.firstChild.setAttribute('aria-expanded', this.isOpen(alarm));
    setText(item.querySelector('time'), alarm.since ? duration(daemonNow() - alarm.since) : '');
    setText(item.querySelector('.world-name'), alarm.world === world.name ? '' : alarm.world);
    for (const [part, text] of [['.title', alarm.title], ['.detail', detailOf(alarm, world)]]) {
      setText(Object.assign(item.querySelector(part), {title: text}), text);
    }
    showIntruders(item.lastChild, this.isOpen(alarm) ? this.opened.lines : [],
      async entity => await navigation.go(alarm.world) && card.goTo(entity));
  }

  show() {
    const isBreach = alarm => alarm.status === 'breach';
    const all = this.page.allWorlds.alarms()
      .sort((a, b) => !a.intruders - !b.intruders || isBreach(b) - isBreach(a) || b.episode - a.episode);
    const alarms = all.filter((alarm, i) => i < LISTED_MAX || this.isOpen(alarm));
    if (!alarms.some(alarm => this.isOpen(alarm))) this.opened = null;
    const list = byId('alarm-list');
    showList(list, alarms, keyOf, alarm => this.build(alarm));
    alarms.forEach((alarm, i) => this.fill(list.children[i], alarm));
    byId('alarms').classList.toggle('opened', this.opened !== null);
    setText(byId('alarm-count'), joined(all.length, all.length > alarms.length && `${alarms.length} listed`));
    byId('no-alarms').hidden = all.length > 0;
    if (!all.length) calmOf(this.page).forEach((text, i) => setText(byId('no-alarms').children[i], text));
  }
}

/** @param {import('../main.js').Page} page */
export function startAlarmList(page) {
  const list = new AlarmList(page);
  const refresh = throttled(() => list.show(), 200);
  page.allWorlds.on('change', refresh);
  page.connection.on('change', refresh);
  page.world.on('states zones', refresh);
  setInterval(() => list.loadOpened().then(refresh), 1000);
  steerByArrows(byId('alarm-list'));
}
