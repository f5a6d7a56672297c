// The row that the lists of alarms, events and zones are made of.
import {make} from './dom.js';
import {MARKS} from './format.js';

/** @param {string} status or an event's type @returns {HTMLElement} */
export function badge(status) {
  const mark = MARKS[status] ? `${MARKS[status]} ` : '';
  return make('span', {className: `badge ${status}`}, mark + status);
}

/**
 * @param {{lead: Node, title: string, trail: Node, detail: string, world?: string, onclick: () => void}} parts
 *        `world` is given if it is not the open one
 * @returns {HTMLElement}
 */
export function row({lead, title, trail, detail, world, onclick}) {
  return make('button.row', {onclick}, lead, make('span.title', {title}, title), trail,
    make('span.below', {}, make('span.detail', {title: detail}, detail), worldName(world)));
}

/** Never cut short, for the names of a host's worlds often differ only at the end. @param {?string} name */
export const worldName = name => make('span.world-name', {}, name);

/** @param {string[]} words @returns {HTMLElement} */
export const tags = words => make('span.tags', {}, ...words.map(word => make('span.tag', {}, word)));
