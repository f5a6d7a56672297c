// Numbers, times and names in words.

const clock = new Intl.DateTimeFormat(undefined, {timeStyle: 'medium', hourCycle: 'h23'});
const calendar = new Intl.DateTimeFormat(undefined, {weekday: 'short', day: 'numeric', month: 'long', year: 'numeric'});
const dayAndTime = new Intl.DateTimeFormat(undefined, {dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23'});
const collator = new Intl.Collator(undefined, {numeric: true});
const twoDigits = number => String(number).padStart(2, '0');
const COMPASS = ['north', 'north-east', 'east', 'south-east', 'south', 'south-west', 'west', 'north-west'];

/** The mark that goes with each status, for those who cannot tell it by colour. */
export const MARKS = {alarm: '▲', breach: '◆'};

/** @param {number} ms Unix time @returns {string} */
export const timeOfDay = ms => clock.format(ms);

/** @param {number} ms Unix time @returns {string} */
export const dayOf = ms => calendar.format(ms);

/** @param {number} ms Unix time @returns {string} the day and the minute */
export const momentOf = ms => dayAndTime.format(ms);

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

/** Puts "eu-2" before "eu-10". @param {string} a @param {string} b @returns {number} */
export const byName = (a, b) => collator.compare(a, b);

/** @param {number} degrees clockwise from north @returns {string} */
export const compassPoint = degrees => COMPASS[(Math.round(degrees / 45) % 8 + 8) % 8];

/** A bare number would read as a count. @param {string} id @param {?string} label @returns {string} */
export const nameOf = (id, label) => label || (/^\d+$/.test(id) ? `#${id}` : id);

/** @param {{entity: string, label: ?string, faction: ?string}} subject @returns {string} */
export const who = ({entity, label, faction}) => nameOf(entity, label) + (faction ? ` (${faction})` : '');

/** @param {{intruders: number, inside: number}} counts @returns {string} such as "3 inside, 34 in the band" */
export function depths({intruders, inside}) {
  const inBand = intruders - inside;
  return [inside && `${inside} inside`, inBand && `${inBand} in the band`].filter(Boolean).join(', ');
}

/**
 * @param {number} most that a list shows @param {number} total @param {string} ifNone
 * @returns {string} what the list leaves unsaid, if anything
 */
export function listNote(most, total, ifNone) {
  if (total > most) return `The first ${most} of ${total}. Search for others.`;
  return total ? '' : ifNone;
}
