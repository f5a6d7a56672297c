// The menu of worlds in the header.
import {byId, setText, showList, throttled} from '../common/dom.js';
import {MARKS, byName} from '../common/format.js';
import {statusOf} from '../data/all_worlds.js';

function labelOf(name, summary, isOpen) {
  const status = summary && !isOpen ? statusOf(summary) : 'clear';
  if (MARKS[status]) return `${name} ${MARKS[status]} ${status}`;
  return status === 'offline' ? `${name} (offline)` : name;
}

/** @param {import('../main.js').Page} page */
export function startWorldMenu({allWorlds, world, navigation}) {
  const select = byId('worlds');
  // In the order of their names, so that none moves while the menu is open.
  const show = () => {
    const names = [...new Set([...allWorlds.byName.keys(), world.name])].filter(Boolean).sort(byName);
    showList(select, ['', ...names], String, name => new Option('All worlds', name));
    names.forEach((name, i) =>
      setText(select.options[i + 1], labelOf(name, allWorlds.byName.get(name), name === world.name)));
    if (select.value !== (world.name || '')) select.value = world.name || '';
  };
  select.onchange = () => navigation.go(select.value || null).then(show);
  byId('home').onclick = click => navigation.follow(click, null);
  world.on('opened', show);
  allWorlds.on('change', throttled(show, 500));
  show();
}
