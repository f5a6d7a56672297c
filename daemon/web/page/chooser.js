// Which world is shown. It is in the address, so a change of world is a fresh page.
import {pause} from './api.js';
import {byId, setText, showList} from './dom.js';
import {listWorlds} from './sync.js';

const RETRY_MS = 1000;

const addressOf = world => `?${new URLSearchParams({world})}`;

function askForName(reason, canCancel) {
  const dialog = byId('choose');
  setText(byId('choose-reason'), reason);
  byId('choose-cancel').hidden = !canCancel;
  byId('choose-cancel').onclick = () => dialog.close();
  dialog.onsubmit = event => {
    event.preventDefault();
    location.assign(addressOf(byId('world-name').value.trim()));
  };
  if (!dialog.open) dialog.showModal();
}

/** @returns {Promise<string>} the world in the address, or else the first that the daemon knows */
export async function chooseWorld() {
  let name = new URLSearchParams(location.search).get('world');
  while (!name) {
    const worlds = await listWorlds().catch(() => []);
    if (worlds.length) {
      name = (worlds.find(world => world.online) || worlds[0]).world;
    } else {
      askForName('No game has reported yet. The first that does will open here, or you can name a world ' +
        'to see its zones now.', false);
      await pause(RETRY_MS);
    }
  }
  byId('choose').close();
  history.replaceState(null, '', addressOf(name));
  return name;
}

/** @param {import('./world.js').World} world */
export function startChooser(world) {
  const select = byId('worlds');
  const show = () => {
    const choices = world.allWorlds.map(({world: name, online}) =>
      [online || name === world.name ? name : `${name} (offline)`, name]);
    if (!choices.some(([, name]) => name === world.name)) choices.unshift([world.name, world.name]);
    showList(select, [...choices, ['Another world…', '']], JSON.stringify, choice => new Option(...choice));
    if (select.value !== world.name) select.value = world.name;
  };
  select.onchange = () => {
    if (select.value) location.assign(addressOf(select.value));
    else askForName('A world has zones even before its game reports.', true);
    show();
  };
  world.on('worlds', show);
  show();
}
