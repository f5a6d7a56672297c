// The row that the lists of alarms, events and zones are made of.
import {make} from './dom.js';
import {MARKS} from './format.js';

/** @param {string} status or an event's type @returns {HTMLElement} */
export function badge(status) {
  const mark = MARKS[status] ? `${MARKS[status]} ` : '';
  return make('span', {className: `badge ${status}`}, mark + status);
}

/**
 * @param {{lead: Node, title: string, trail: Node, detail: string, onclick: () => void}} parts
 * @returns {HTMLElement}
 */
export function row({lead, title, trail, detail, onclick}) {
  return make('button.row', {onclick}, lead, make('span.title', {title}, title), trail,
    make('span.detail', {title: detail}, detail));
}
