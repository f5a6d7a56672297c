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
 * @param {string} text @param {() => void} [undo] @param {[string, () => void]} [offer] another button
 */
export function lastingToast(text, undo, offer) {
  const button = (label, action) => {
    const onclick = () => {
      hideToast();
      action();
    };
    return make('button', {onclick}, label);
  };
  show(text, undo && button('Undo', undo), offer && button(...offer),
    make('button.close', {onclick: hideToast, ariaLabel: 'Close'}, '✕'));
}
