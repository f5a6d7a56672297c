// Numbers, times and events in words.

const clock = new Intl.DateTimeFormat(undefined, {timeStyle: 'medium', hourCycle: 'h23'});
const twoDigits = number => String(number).padStart(2, '0');

/** The mark that goes with each status, for those who cannot tell it by colour. */
export const MARKS = {alarm: '▲', breach: '◆'};

/** @param {number} ms Unix time @returns {string} */
export const timeOfDay = ms => clock.format(ms);

/** @param {number} ms @returns {string} such as 4:07 or 1:04:07 */
export function duration(ms) {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  const lead = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${twoDigits(minutes % 60)}`;
  return `${lead}:${twoDigits(seconds % 60)}`;
}

/** @param {number} number @returns {string} */
export const amount = number => String(Number(number.toFixed(Math.abs(number) < 10 ? 1 : 0)));

/** @param {number} count @param {string} noun @returns {string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** @param {...?string} parts @returns {string} those that are not empty */
export const joined = (...parts) => parts.filter(Boolean).join(' · ');

/** A bare number would read as a count. @param {string} id @param {?string} label @returns {string} */
export const nameOf = (id, label) => label || (/^\d+$/.test(id) ? `#${id}` : id);

/** @param {{entity: string, label: ?string, faction: ?string}} subject @returns {string} */
export const who = ({entity, label, faction}) => nameOf(entity, label) + (faction ? ` (${faction})` : '');

const CLEAR_REASONS = {
  quiet: 'No intruders left', edit: 'The zone was closed', reset: 'The world was reset',
  offline: 'The world went offline', handover: 'Another node watches it now',
};
const CONFIG_TITLES = {
  'reload': 'Zone file reloaded', 'reload_failed': 'Reload failed', 'zone.set': 'Zone edited',
  'zone.delete': 'Zone deleted', 'zone.revert': 'Zone reverted', 'relation.set': 'Relation changed',
  'reset': 'Edits dropped', 'sync': 'Edited at another node',
};

function movement({type, from, to, relation}) {
  if (type === 'change') return `is now ${relation}`;
  if (type === 'enter') return to === 'inside' ? 'went inside' : 'entered the band';
  if (to === 'ring') return 'fell back to the band';
  return from === 'ring' ? 'left the band' : 'left';
}

function configDetail({errors, zones, owner, faction, relation}) {
  if (relation) return `${faction} is ${relation} to ${owner}`;
  return [errors, zones].filter(Array.isArray).flat().join(', ');
}

/**
 * @param {object} event @param {import('./world.js').World} world
 * @returns {[string, string]} a title and a line of detail
 */
export function describe(event, world) {
  const place = event.name || world.titleOf(event.zone);
  switch (event.type) {
    case 'alarm':
    case 'breach':
      return [place, who(event) + (event.intruders > 1 ? ` and ${event.intruders - 1} more` : '')];
    case 'clear':
      return [place, CLEAR_REASONS[event.reason] || event.reason];
    case 'enter':
    case 'exit':
    case 'change':
      return [place, joined(`${who(event)} ${movement(event)}`, event.reason !== 'moved' && event.reason)];
    case 'online':
      return ['The game began reporting', ''];
    case 'offline':
      return [event.reason === 'handover' ? 'The game moved to another node' : 'The game stopped reporting', ''];
    case 'config':
      return [CONFIG_TITLES[event.action] || event.action, configDetail(event)];
    case 'gap':
      return ['Some events are missing', 'The daemon no longer has them'];
    default:
      return [place || event.type, ''];
  }
}
