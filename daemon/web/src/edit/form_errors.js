// Puts the daemon's errors and warnings, which speak of a zone file's keys, in the words of the form.
import {byId} from '../common/dom.js';
import {amount} from '../common/format.js';

// The fields that a message may mean by the words that it begins with, if not just the one of that name.
const FIELDS = new Map(Object.entries({
  'min': ['min', 'capture_min'], 'seconds': ['capture_seconds'], 'by': ['capture_by'], 'a faction': ['capture_by'],
  'kinds': ['kinds', 'capture_kinds'], 'a kind': ['kinds', 'ignore_kinds', 'capture_kinds'],
  'allow_add': ['allow'], 'deny_add': ['deny'], 'an id': ['allow', 'deny'], 'the entity to follow': ['follow'],
  'a coordinate': ['center'],
}));
const SUBJECT = /^(?:the shape has no area: )?([a-z_ ]+?) (?=must |has |is )/;
// Each holds to an end of the message, so that nothing in a quoted name is replaced.
const PHRASES = [
  [/^height has min (\S+) above max (\S+)$/, '“Height from” ($1) is above “Height to” ($2)'],
  [/ is in both (allow|deny)\w* and (allow|deny)\w*$/, ' is in both “Guests” and “Always enemies”'],
  [/give it enemies under factions$/, 'choose Add beside “Enemies”'],
  [/^"\*" cannot be listed; without `by`,/, '"*" cannot be listed; with “By factions” empty,'],
  [/each of its kinds is in ignore_kinds$/, 'each of “Only kinds” is in “Ignored kinds”'],
  [/each of the capture's kinds is in ignore_kinds$/, 'each of “By kinds” is in “Ignored kinds”'],
  [/each faction in `by` is its owner or a friend$/, 'each of “By factions” is its owner or a friend'],
  [/in the capture's `by`$/, 'in “By factions”'],
  [/^(“[^"]*” must be a )finite /, '$1'],
  [/ at \((-?[\d.]+), (-?[\d.]+)\)$/, (_, x, y) => ` at ${amount(Number(x))}, ${amount(Number(y))}`],
  [/^the circle has no radius$/, '“Radius” is empty'],
];

const labelOf = input => `“${input.closest('label').firstChild.textContent.trim().replace(/, (s|°)$/, '')}”`;

// Of two fields with one key, a message quotes what is in the wrong one.
function fieldsMeant(subject, message) {
  const keys = FIELDS.get(subject) || [subject];
  const fields = [...byId('fields').querySelectorAll('input, textarea, select')]
    .filter(input => keys.includes(input.name || input.dataset.key));
  const isQuoted = ({value}) => [` ${value.trim()}`, ` "${value.trim()}"`].some(end => message.endsWith(end));
  const isEmptyOrZero = ({value}) => /above 0$|no value|not ""$/.test(message) && !Number(value);
  const isFilled = ({value}) => value !== '';
  return [isQuoted, isEmptyOrZero, isFilled].map(test => fields.filter(test)).find(found => found.length) || fields;
}

/**
 * @param {string} line from the daemon @param {string} id of the zone in the form
 * @returns {{text: string, fields: HTMLElement[]}} with the fields that it is about, where that is known
 */
export function inFormWords(line, id) {
  const message = line.replace(/^warning: /, '').replace(`zone "${id}": `, '').replace(/^warning: /, '');
  const [opening, subject] = SUBJECT.exec(message) || [];
  const fields = subject ? fieldsMeant(subject, message) : [];
  const labelled = fields.length ? `${fields.map(labelOf).join(' or ')} ${message.slice(opening.length)}` : message;
  const text = PHRASES.reduce((said, [phrase, words]) => said.replace(phrase, words), labelled);
  return {text: text[0].toUpperCase() + text.slice(1), fields};
}
