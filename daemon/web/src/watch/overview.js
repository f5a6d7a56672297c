// All the worlds, worst first. It stands in for the map while no world is open, or the one asked for is refused.
import {byId, make, setText, showList, throttled} from '../common/dom.js';
import {MARKS, counted, joined, listNote} from '../common/format.js';
import {badge} from '../common/rows.js';
import {showWorldTabs} from '../common/tabs.js';
import {lacksEnemies, statusOf, troubleOf} from '../data/all_worlds.js';
import {hasToken} from '../data/api.js';

const LISTED_MAX = 300;
const ALARMS_NAMED_MAX = 3;
const REFUSAL_TITLES = {forbidden: 'This token may not see', unknown_world: 'There is no world'};

function firstReport() {
  const batch = JSON.stringify({world: 'test', entities: [['p1', 'red', 0, 0, 0]]});
  const token = hasToken() ? ' \\\n  -H "Authorization: Bearer $PICKET_TOKEN"' : '';
  return `curl ${new URL('v1/positions', location.href)}${token} \\\n  -d '${batch}'`;
}

function linesOf(summary) {
  const alarms = [...summary.alarms.values()].sort((a, b) => (b.status === 'breach') - (a.status === 'breach'));
  const lines = alarms.slice(0, ALARMS_NAMED_MAX).map(({status, title}) => `${MARKS[status]} ${title}`);
  if (alarms.length > ALARMS_NAMED_MAX) lines.push(`and ${alarms.length - ALARMS_NAMED_MAX} more`);
  return lines;
}

function fill(card, summary) {
  const {entities} = summary.state;
  const crowd = summary.isOnline && entities !== undefined && `${entities} ${entities === 1 ? 'entity' : 'entities'}`;
  const alarms = summary.alarms.size ? counted(summary.alarms.size, 'alarm') : 'No alarms';
  setText(card.querySelector('.detail'), summary.isOnline ? joined(alarms, crowd) : 'Its game is not reporting');
  setText(card.querySelector('.error'), troubleOf(summary) || (lacksEnemies(summary) ? 'No enemies are set.' : ''));
  showList(card.querySelector('ul'), [...new Set(linesOf(summary))], String, line => make('li', {}, line));
  const status = statusOf(summary);
  if (card.dataset.status !== status) card.querySelector('.badge').replaceWith(badge(status));
  card.dataset.status = status;
}

function showWorlds({allWorlds, navigation}) {
  const wanted = byId('world-search').value.trim();
  const all = allWorlds.worstFirst();
  const found = all.filter(({name}) => name.toLowerCase().includes(wanted.toLowerCase()));
  const shown = found.slice(0, LISTED_MAX);
  const list = byId('world-list');
  showList(list, shown, ({name}) => name, ({name}) => make('li', {}, navigation.link('a.world', name,
    make('h3', {title: name}, name), badge(''), make('p.detail'), make('ul'), make('p.error'))));
  shown.forEach((summary, i) => fill(list.children[i].firstChild, summary));
  const online = all.filter(summary => summary.isOnline).length;
  setText(byId('world-count'), all.length ? `${online} of ${all.length} online` : '');
  setText(byId('more-worlds'),
    listNote(LISTED_MAX, found.length, wanted && 'No world of that name has reported. Open shows its zones even so.'));
  if (allWorlds.isLoaded && byId('first-report').isForNone !== !all.length) {
    Object.assign(byId('first-report'), {open: !all.length, isForNone: !all.length, hidden: false});
    setText(byId('first-report').firstElementChild, all.length ? 'Connect another game' : 'No game has reported yet');
  }
}

function showScreen({name, refusal}) {
  const hasMap = name !== null && !refusal;
  byId('stage').hidden = !hasMap;
  byId('overview').hidden = hasMap;
  showWorldTabs(hasMap);
  byId('refusal').hidden = !refusal;
  if (!refusal) return;
  setText(byId('refusal').firstElementChild, `${REFUSAL_TITLES[refusal.code] || 'The daemon refuses'} “${name}”.`);
  setText(byId('refusal').lastElementChild, `${refusal.message}.`);
}

/** @param {import('../main.js').Page} page */
export function startOverview(page) {
  const {allWorlds, world, navigation} = page;
  const show = () => byId('overview').hidden || showWorlds(page);
  world.on('opened loaded', () => {
    showScreen(world);
    show();
  });
  allWorlds.on('change', throttled(show, 500));
  byId('world-search').oninput = show;
  byId('open-world').onsubmit = event => {
    event.preventDefault();
    navigation.go(byId('world-search').value.trim());
    byId('world-search').value = '';
  };
  setText(byId('first-command'), firstReport());
  showScreen(world);
}
