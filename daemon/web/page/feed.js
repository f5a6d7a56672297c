// The latest events, with filters. A click goes to the place.
import {byId, make, showList, steerByArrows, throttled} from './dom.js';
import {describe, timeOfDay} from './format.js';
import {badge, row} from './rows.js';

// Of each group, so that a crowd's comings and goings cannot push the alarms out.
const KEPT_MAX = 1000;
const LISTED_MAX = 100;
const GROUPS_SHOWN = {alarms: ['alarms'], enemies: ['alarms', 'enemies'], all: ['alarms', 'enemies', 'others']};

function groupOf({relation}) {
  if (!relation) return 'alarms';
  return relation === 'enemy' ? 'enemies' : 'others';
}

function matches(event, world, wanted) {
  const {type, zone, owner, entity, label, faction} = event;
  return [type, zone, world.titleOf(zone), owner, entity, label, faction, ...describe(event, world)]
    .some(text => text && text.toLowerCase().includes(wanted));
}

function build(event, world, goTo) {
  const [title, detail] = describe(event, world);
  const trail = make('time', {}, timeOfDay(event.at));
  return make('li', {}, row({lead: badge(event.type), title, trail, detail, onclick: () => goTo(event)}));
}

/** @param {import('./world.js').World} world @param {(event: object) => void} goTo */
export function startFeed(world, goTo) {
  const list = byId('event-list');
  const kept = {alarms: [], enemies: [], others: []};
  let count = 0;
  let pointedUntil = 0;

  const show = () => {
    const wanted = byId('event-search').value.trim().toLowerCase();
    const entries = GROUPS_SHOWN[byId('event-kinds').value]
      .flatMap(group => kept[group].filter(({event}) => !wanted || matches(event, world, wanted)))
      .sort((a, b) => b.order - a.order).slice(0, LISTED_MAX);
    showList(list, entries, entry => `${entry.order}`, entry => build(entry.event, world, goTo));
    byId('no-events').hidden = entries.length > 0;
  };
  // Rows hold still under a moving pointer, so that a click lands on the one that was meant.
  const refresh = throttled(() => (performance.now() < pointedUntil ? refresh() : show()), 300);
  list.onpointermove = () => {
    pointedUntil = performance.now() + 1500;
  };

  world.on('event', event => {
    const group = kept[groupOf(event)];
    if (group.push({event, order: count++}) > KEPT_MAX) group.shift();
    refresh();
  });
  byId('event-search').oninput = byId('event-kinds').onchange = show;
  steerByArrows(list);
}
