// The open alarms, with how long and who. Their number is in the tab's title too.
import {daemonNow} from './api.js';
import {byId, make, setText, showList, steerByArrows, throttled} from './dom.js';
import {MARKS, counted, duration, joined, nameOf, who} from './format.js';
import {badge, row} from './rows.js';

const LISTED_MAX = 200;
const NAMED_MAX = 8;
const BRIEF_MS = 1500;
const NOTED_MS = 15000;

function intrudersOf({intruders}, isAbridged) {
  if (!intruders.length) return isAbridged ? 'Intruders not listed' : 'Intruders gone; clears after its hold';
  if (intruders.length === 1 && !isAbridged) return who(intruders[0]);
  const count = `${isAbridged ? 'At least ' : ''}${counted(intruders.length, 'intruder')}`;
  const factions = [...new Set(intruders.map(each => each.faction || 'no faction'))].sort().join(', ');
  const names = intruders.slice(0, NAMED_MAX).map(each => nameOf(each.entity, each.label)).join(', ');
  return `${count} (${factions}): ${names}${intruders.length > NAMED_MAX ? ', …' : ''}`;
}

function build(alarm, world, view) {
  const onclick = () => world.zones.has(alarm.zone) && view.showZone(world.zones.get(alarm.zone));
  const title = world.titleOf(alarm.zone);
  const button = row({lead: badge(alarm.status), title, trail: make('time'), detail: '', onclick});
  button.classList.add(alarm.status);
  return make('li', {}, button);
}

function show(world, view) {
  const isBreach = alarm => alarm.status === 'breach';
  const all = [...world.alarms.values()].sort((a, b) => isBreach(b) - isBreach(a) || b.episode - a.episode);
  const alarms = all.slice(0, LISTED_MAX);
  const list = byId('alarm-list');
  const keyOf = alarm => `${alarm.episode} ${alarm.status} ${world.titleOf(alarm.zone)}`;
  showList(list, alarms, keyOf, alarm => build(alarm, world, view));
  alarms.forEach((alarm, i) => {
    setText(list.children[i].querySelector('time'), alarm.since ? duration(daemonNow() - alarm.since) : '');
    const detail = list.children[i].querySelector('.detail');
    detail.title = intrudersOf(alarm, world.isAbridged);
    setText(detail, detail.title);
  });
  setText(byId('alarm-count'), all.length > LISTED_MAX ? `${all.length}, ${LISTED_MAX} listed` : `${all.length || ''}`);
  // "All clear" is only said when it is known.
  const isSure = world.isOnline && world.isStreaming;
  setText(byId('no-alarms'), isSure ? 'All clear' : 'Nothing is being watched');
  byId('no-alarms').hidden = all.length > 0;
  const lead = all.length && `${MARKS[all[0].status]} ${counted(all.length, 'alarm')}`;
  const doubt = world.faults.size ? 'Out of date' : world.isOnline === false && 'Offline';
  document.title = joined(doubt, lead, world.name, 'Picket');
}

// A crossing can raise and clear an alarm in one step, and it would never be seen in the list.
function notePassers(world) {
  const raised = new Map();
  const note = byId('passed');
  let timer = 0;
  world.on('event', (event, isNews) => {
    if (event.type === 'alarm') raised.set(event.zone, {alarm: event});
    if (event.type === 'breach' && raised.has(event.zone)) raised.get(event.zone).breach = event;
    if (event.type !== 'clear') return;
    const {alarm, breach} = raised.get(event.zone) || {};
    raised.delete(event.zone);
    if (!isNews || !alarm || event.reason !== 'quiet' || event.at - alarm.at > BRIEF_MS) return;
    const deepest = breach || alarm;
    const how = breach ? 'passed through' : 'passed by';
    setText(note, `${MARKS[deepest.type]} ${world.titleOf(event.zone)}: ${who(deepest)} ${how}`);
    note.hidden = false;
    clearTimeout(timer);
    timer = setTimeout(() => Object.assign(note, {hidden: true}), NOTED_MS);
  });
}

/** @param {import('./world.js').World} world @param {import('./view.js').View} view */
export function startAlarmList(world, view) {
  const refresh = throttled(() => show(world, view), 200);
  world.on('alarms zones link', refresh);
  setInterval(refresh, 1000);
  notePassers(world);
  steerByArrows(byId('alarm-list'));
}
