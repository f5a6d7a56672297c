// Notes under the alarms, of what their list cannot show: a warning, a capture, an alarm that was
// over at once, and one that ended though nobody walked out.
import {describeEvent} from '../common/describe.js';
import {byId, make, showList} from '../common/dom.js';
import {MARKS, who} from '../common/format.js';
import {worldName} from '../common/rows.js';

const BRIEF_MS = 1500;
const NOTED_MS = 15000;
const NOTES_MAX = 2;

/** @param {object} event @param {{alarm?: object, breach?: object}} raised the events of its zone's alarm */
function noteOf(event, {alarm, breach}) {
  const [place, detail] = describeEvent(event, () => event.name || event.zone);
  if (event.type === 'inbound') return `Inbound to ${place}: ${detail}`;
  if (event.type === 'control') return event.status === 'captured' ? `${place}: ${detail}` : '';
  if (event.type !== 'clear') return '';
  if (event.vanished || event.stayed || event.reason !== 'quiet') return `${place}, alarm ended: ${detail}`;
  if (!alarm || event.at - alarm.at > BRIEF_MS) return '';
  return `${MARKS[(breach || alarm).type]} ${place}: ${who(breach || alarm)} passed ${breach ? 'through' : 'by'}`;
}

/** @param {import('../main.js').Page} page */
export function startEventNotices({allWorlds, world}) {
  const raised = new Map();
  let notes = [];
  const show = kept => {
    notes = kept.slice(0, NOTES_MAX);
    showList(byId('notes'), notes, ({seq}) => `${seq} ${world.name}`, ({type, text, worldOf}) =>
      make(`li.${type}`, {}, make('p', {title: text}, text), worldName(worldOf !== world.name && worldOf)));
  };
  world.on('opened', () => show(notes));
  allWorlds.on('event', event => {
    const {type, seq} = event;
    const key = JSON.stringify([event.world, event.zone]);
    if (type === 'alarm') raised.set(key, {alarm: event});
    if (type === 'breach' && raised.has(key)) raised.get(key).breach = event;
    const text = noteOf(event, raised.get(key) || {});
    if (type === 'clear') raised.delete(key);
    // Whoever was warned of has arrived, or the zone has newer news.
    const others = notes.filter(note => note.key !== key || (!text && note.type !== 'inbound'));
    show(text ? [{key, type, seq, text, worldOf: event.world}, ...others] : others);
    if (text) setTimeout(() => show(notes.filter(note => note.seq !== seq)), NOTED_MS);
  });
}
