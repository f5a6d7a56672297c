// The dot and word in the header that say whether the page is live.
import {byId, setText, throttled} from '../common/dom.js';

const CLASSES = {'Reconnecting': 'down', 'In the past': 'past', 'Live': 'live'};

/** @param {import('../main.js').Page} page @returns {string} */
export function connectionWord({connection, allWorlds, world}) {
  if (connection.faults.size) return 'Reconnecting';
  if (!connection.isStreaming || (world.name !== null && !world.isLoaded && !world.refusal)) return 'Connecting';
  if (world.isPast) return 'In the past';
  const summary = allWorlds.byName.get(world.name);
  return !world.isLoaded || (summary && summary.isOnline) ? 'Live' : 'Offline';
}

/** @param {import('../main.js').Page} page */
export function startConnectionIndicator(page) {
  const show = throttled(() => {
    const word = connectionWord(page);
    setText(Object.assign(byId('link'), {className: CLASSES[word] || '', title: word}).firstElementChild, word);
  }, 100);
  page.connection.on('change', show);
  page.allWorlds.on('change', show);
  page.world.on('moment loaded', show);
}
