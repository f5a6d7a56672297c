// Keeps the worst news of all worlds in the title of the browser's tab.
import {throttled} from '../common/dom.js';
import {MARKS, counted, joined} from '../common/format.js';
import {connectionWord} from './connection_indicator.js';

const DOUBTS = {Reconnecting: 'Out of date', Offline: 'Offline'};

function titleOf(page) {
  const {allWorlds, world} = page;
  const alarms = allWorlds.alarms();
  const worst = alarms.some(alarm => alarm.status === 'breach') ? 'breach' : 'alarm';
  const places = [...new Set(alarms.map(alarm => alarm.world))];
  const where = places.length > 1 ? ` in ${places.length} worlds` : places[0] === world.name ? '' : ` in ${places[0]}`;
  const lead = alarms.length && `${MARKS[worst]} ${counted(alarms.length, 'alarm')}${where}`;
  return joined(DOUBTS[connectionWord(page)], lead, world.name, 'Picket');
}

/** @param {import('../main.js').Page} page */
export function startBrowserTitle(page) {
  const show = throttled(() => Object.assign(document, {title: titleOf(page)}), 100);
  page.connection.on('change', show);
  page.allWorlds.on('change', show);
  page.world.on('moment loaded', show);
}
