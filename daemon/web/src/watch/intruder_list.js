// What an alarm opens to: its intruders by depth or, once they have all gone, who was there.
import {make, showList} from '../common/dom.js';
import {byName, joined, nameOf, timeOfDay} from '../common/format.js';
import {call, reasonOf} from '../data/api.js';

/** @typedef {{heading: string}|{entity: string, name: string, detail: string}} Line */

const DEPTHS = {inside: 'Inside', ring: 'In the band'};
const DEPARTURES_MAX = 100;
const VANISHING = ['gone', 'timeout'];

/** @param {object} state a zone's, from `state` @returns {object[]} */
export const intrudersIn = state => (state.present || []).filter(each => each.intruder);

const lineOf = ({entity, label, faction}, more) =>
  ({entity, name: nameOf(entity, label), detail: joined(faction, more)});

function linesByDepth(intruders) {
  return Object.entries(DEPTHS).flatMap(([level, heading]) => {
    const group = intruders.filter(each => each.level === level).map(each => lineOf(each, each.kind))
      .sort((a, b) => byName(a.name, b.name));
    return group.length ? [{heading: `${heading}: ${group.length}`}, ...group] : [];
  });
}

function departureOf({type, to, reason, at}) {
  if (type !== 'exit' || to !== 'outside') return 'no longer counts';
  return `${VANISHING.includes(reason) ? 'vanished' : 'left'} at ${timeOfDay(at)}`;
}

// By each enemy's last event since the alarm was raised.
async function linesOfDeparted({world, zone, episode, since}) {
  const {events} = await call('events', {
    world, zone, since, types: ['alarm', 'breach', 'escalate', 'exit'], relations: ['enemy'], before: 'now',
    limit: DEPARTURES_MAX,
  });
  const last = events.filter(({seq}) => seq >= episode)
    .filter((event, i, all) => all.findIndex(({entity}) => entity === event.entity) === i);
  return [{heading: last.length ? 'Who was here' : 'No intruder is left'},
    ...last.map(event => lineOf(event, departureOf(event)))];
}

/** @param {import('../data/all_worlds.js').Alarm} alarm @returns {Promise<Line[]>} never empty */
export async function loadIntruders(alarm) {
  try {
    const {worlds} = await call('state', {world: alarm.world, zone: alarm.zone});
    const intruders = worlds.flatMap(({zones}) => zones.flatMap(intrudersIn));
    return intruders.length ? linesByDepth(intruders) : await linesOfDeparted(alarm);
  } catch (error) {
    return [{heading: `Not known: ${reasonOf(error)}`}];
  }
}

/** @param {Element} list @param {Line[]} lines @param {(entity: string) => void} onPick */
export function showIntruders(list, lines, onPick) {
  showList(list, lines, JSON.stringify, ({heading, entity, name, detail}) =>
    (heading ? make('li.group', {}, heading) :
      make('li', {}, make('button', {onclick: () => onPick(entity)},
        make('bdi', {}, name), make('span.detail', {}, detail)))));
}
