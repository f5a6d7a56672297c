// A short message over the map.
import {byId, make} from './dom.js';

const SHOWN_MS = 4000;

let timer = 0;

export function hideToast() {
  byId('toast').hidden = true;
}

function show(text, ...buttons) {
  clearTimeout(timer);
  byId('toast').replaceChildren(make('span', {}, text), ...buttons.filter(Boolean));
  byId('toast').hidden = false;
}

/** Goes by itself. @param {string} text */
export function toast(text) {
  show(text);
  timer = setTimeout(hideToast, SHOWN_MS);
}

/**
 * Stays until it is closed or replaced: a failure, or a chance to undo.
 * @param {string} text @param {() => void} [undo]
 */
export function lastingToast(text, undo) {
  const onclick = () => {
    hideToast();
    undo();
  };
  show(text, undo && make('button', {onclick}, 'Undo'),
    make('button.close', {onclick: hideToast, ariaLabel: 'Close'}, '✕'));
}
