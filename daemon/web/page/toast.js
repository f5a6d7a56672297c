// A short message over the map.
import {byId, make} from './dom.js';

const SHOWN_MS = 4000;
const SHOWN_WITH_UNDO_MS = 20000;

let timer = 0;

export function hideToast() {
  byId('toast').hidden = true;
}

/** @param {string} text @param {() => void} [undo] */
export function toast(text, undo) {
  const onclick = () => {
    hideToast();
    undo();
  };
  byId('toast').replaceChildren(make('span', {}, text), undo ? make('button', {onclick}, 'Undo') : '');
  byId('toast').hidden = false;
  clearTimeout(timer);
  timer = setTimeout(hideToast, undo ? SHOWN_WITH_UNDO_MS : SHOWN_MS);
}
