// Finds players and other entities by name or id: in every world, or in the past moment that is shown.
import {byId, isDialogOpen, make, oneAtATime, setText, showList, steerByArrows, throttled} from '../common/dom.js';
import {byName, joined, listNote, nameOf} from '../common/format.js';
import {row} from '../common/rows.js';
import {selectTab} from '../common/tabs.js';
import {swatch} from '../common/theme.js';
import {call, reasonOf} from '../data/api.js';

const LISTED_MAX = 100;
const REFRESH_MS = 2000;

// In the form of a reply to `find`.
function findHere(world, search) {
  const words = search.toLowerCase().split(/\s+/);
  const found = [...world.entities.values()]
    .filter(({id, label}) => words.every(word => `${id} ${label || ''}`.toLowerCase().includes(word)))
    .sort((a, b) => !a.label - !b.label || byName(a.label || a.id, b.label || b.id));
  const places = [...world.states.values()].flatMap(({zone, present}) => present.map(each => ({zone, ...each})));
  const entities = found.slice(0, LISTED_MAX).map(({id, faction, kind, label}) =>
    ({world: world.name, entity: id, faction, kind, label, zones: places.filter(each => each.entity === id)}));
  return {entities, total: found.length};
}

function detailOf({world, entity, faction, kind, label, zones}, zoneNames) {
  const places = zones.map(({zone, level}) =>
    `${level === 'inside' ? 'in' : 'near'} ${zoneNames.titleOf(world, zone)}`);
  return joined(faction || 'no faction', kind, ...places, label && entity);
}

const placesIn = entities => entities.flatMap(({world, zones}) => zones.map(({zone}) => ({world, zone})));

/** @param {import('../main.js').Page} page */
export function startPlayerSearch({world, zoneNames, navigation, card}) {
  const list = byId('player-list');
  const goTo = async ({world: name, entity}) =>
    await navigation.go(name, name === world.name ? world.at : null) && card.goTo(entity);
  const build = found => make('li', {}, row({
    lead: swatch(found.faction), title: nameOf(found.entity, found.label),
    trail: make('span'), detail: '', world: found.world !== world.name && found.world, onclick: () => goTo(found),
  }));
  const show = oneAtATime(async () => {
    if (byId('players').hidden || document.hidden) return;
    const search = byId('player-search').value.trim().replace(/^#(?=\d+$)/, '');
    const {entities, total, problem} = !search || world.isPast ? findHere(world, search) :
      await call('find', {search, limit: LISTED_MAX}).catch(error => ({entities: [], problem: reasonOf(error)}));
    // Without an answer the ids will do.
    await zoneNames.learn(placesIn(entities)).catch(() => {});
    showList(list, entities, found => JSON.stringify([world.name, {...found, pos: 0, zones: 0}]), build);
    entities.forEach((found, i) => setText(list.children[i].querySelector('.detail'), detailOf(found, zoneNames)));
    const none = search ? 'Nobody of that name or id is being reported.' :
      world.isLoaded ? 'Nobody is here.' : 'Type a name or id to search every world.';
    setText(byId('no-players'), problem ? `No search: ${problem}.` : listNote(LISTED_MAX, total, none));
  });

  byId('player-search').oninput = throttled(show, 200);
  byId('player-search').addEventListener('keydown', async ({key}) => {
    if (key !== 'Enter') return;
    await show();
    if (list.firstChild) list.querySelector('button').click();
  });
  byId('players').addEventListener('shown', show);
  world.on('opened loaded', show);
  setInterval(show, REFRESH_MS);
  document.addEventListener('keydown', event => {
    if (event.key !== '/' || event.target.matches('input, textarea, select') || isDialogOpen()) return;
    event.preventDefault();
    selectTab('players');
    byId('player-search').select();
    byId('player-search').focus();
  });
  steerByArrows(list);
}
