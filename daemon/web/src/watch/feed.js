// The stored events of the open world, or of all, by day. A click shows the place and the moment.
import {describeEvent} from '../common/describe.js';
import {byId, make, oneAtATime, setText, showList, steerByArrows, throttled} from '../common/dom.js';
import {dayOf, timeOfDay} from '../common/format.js';
import {badge, row} from '../common/rows.js';
import {NOTABLE_TYPES} from '../data/all_worlds.js';
import {daemonNow, reasonOf} from '../data/api.js';
import {EventPages} from '../data/event_pages.js';
import {searchFor} from '../data/event_search.js';

const POLL_MS = 1000;
const HOLD_STILL_MS = 1500;
const FILTERS = {alarms: {types: NOTABLE_TYPES}, enemies: {relations: ['enemy']}, all: {}};

async function goTo(event, {navigation, world, view, recording, card, inspector}) {
  if (!event.world || !await navigation.go(event.world, event.world === world.name ? world.at : null)) return;
  await recording.refresh();
  const isRecorded = recording.covers(event.at);
  if (!await navigation.go(event.world, isRecorded ? event.at : null)) return;
  // A phone's card takes room from the map, so it opens first.
  const place = event.pos && world.ground(event.pos);
  if (place && isRecorded) card.open(event.entity, event.zone);
  else if (place) inspector.open(place, 'That moment is not recorded. This is the place now.');
  view.showZone(world.onGround(event.zone));
  if (place) view.reveal(place);
}

function wordsOf(event, {world, zoneNames}) {
  const [title, detail] = describeEvent(event, zone => zoneNames.titleOf(event.world, zone));
  return {title, detail, world: event.world !== world.name && event.world};
}

function build(event, page) {
  return make('li', {}, row({
    ...wordsOf(event, page), lead: badge(event.type), trail: make('time', {}, timeOfDay(event.at)),
    onclick: () => goTo(event, page),
  }));
}

// A `config` event names many zones.
const placesIn = events =>
  events.flatMap(event => (event.zones ? event.zones.map(zone => ({world: event.world, zone})) : [event]));

function withDays(events) {
  const today = dayOf(daemonNow());
  const days = events.map(event => dayOf(event.at));
  return events.flatMap((event, i) =>
    (days[i] === days[i - 1] ? [event] :
      [{day: days[i] === today ? `Today, ${today}` : days[i], seq: event.seq}, event]));
}

function endOf({events, isShort, hasOlder, hasGap}) {
  if (isShort) return 'Searching…';
  if (hasOlder) return '';
  if (hasGap) return 'Some events are missing: the daemon no longer has them.';
  return events.length ? 'No older events are kept.' : 'No matching events are kept.';
}

/** @param {import('../main.js').Page} page */
export function startFeed(page) {
  const {world, allWorlds, zoneNames} = page;
  const list = byId('event-list');
  let pages = null;
  let stillUntil = 0;

  const show = problem => {
    const keyOf = item => JSON.stringify([item.seq, item.day || [item.at, wordsOf(item, page)]]);
    showList(list, withDays(pages.events), keyOf,
      item => (item.day ? make('li.group', {}, item.day) : build(item, page)));
    setText(byId('no-events'), problem || endOf(pages));
    byId('older').hidden = !pages.hasOlder;
  };
  const read = oneAtATime(async () => {
    const reading = pages;
    if (!reading || byId('events').hidden || document.hidden) return;
    const problem = await reading.read().then(() => zoneNames.learn(placesIn(reading.events)))
      .then(() => '', error => `Not up to date: ${reasonOf(error)}.`);
    if (reading !== pages) return;
    if (problem || performance.now() > stillUntil) show(problem);
    if (!problem && pages.isShort) read();
  });
  const restart = () => {
    const {fields, accepts} = searchFor(byId('event-search').value, world, zoneNames);
    const worlds = world.name === null || world.refusal ? [] : [world.name];
    pages = new EventPages({...FILTERS[byId('event-kinds').value], ...fields, worlds}, accepts);
    stillUntil = 0;
    show('');
    read();
  };

  // Rows hold still under a moving pointer, so that a click lands on the one that was meant.
  list.onpointermove = () => {
    stillUntil = performance.now() + HOLD_STILL_MS;
  };
  byId('older').onclick = () => {
    pages.wantMore();
    stillUntil = 0;
    read();
  };
  byId('event-search').oninput = throttled(restart, 300);
  byId('event-kinds').onchange = restart;
  byId('events').addEventListener('shown', read);
  world.on('opened loaded', restart);
  allWorlds.on('event', throttled(read, 300));
  setInterval(read, POLL_MS);
  steerByArrows(list);
  restart();
}
