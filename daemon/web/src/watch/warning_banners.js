// The banners at the top of the page, which say when the picture cannot be trusted.
import {byId, make, showList, throttled} from '../common/dom.js';
import {troubleOf} from '../data/all_worlds.js';
import {Refusal} from '../data/api.js';

function connectionBanners({faults}) {
  const refusal = [...faults.values()].find(error => error instanceof Refusal);
  if (refusal) return [{isGrave: true, title: 'Refused by the daemon', text: refusal.message}];
  return faults.size === 0 ? [] : [{
    isGrave: true, title: 'Connection lost',
    text: 'The map is out of date. It keeps trying, and will catch up on what it missed.',
  }];
}

function worldBanners(world, summary) {
  return [
    !summary && {
      title: 'No game has reported as this world', text: 'Check its name, or see how to make a game report.',
      action: 'All worlds',
    },
    summary && troubleOf(summary) && {isGrave: true, title: 'Alarms may be missed', text: troubleOf(summary)},
    summary && !summary.isOnline &&
      {title: 'World offline', text: 'Its game is not reporting, so no alarm can be raised.'},
    world.hasNoEnemies && {
      title: 'No zone can alarm', text: 'No faction has an enemy.', action: world.canEdit && 'Add an enemy',
    },
    world.isAbridged && {title: 'Too many to name', text: 'Every alarm is shown, but not every intruder is ringed.'},
  ];
}

function bannersOf({connection, allWorlds, world}) {
  const showsPresent = connection.isCurrent && world.isLoaded && !world.isPast;
  return [
    ...connectionBanners(connection),
    ...(showsPresent ? worldBanners(world, allWorlds.byName.get(world.name)) : []),
    allWorlds.reloadErrors.length && {
      title: 'The last reload failed', text: 'What was in force before still is.',
      lines: allWorlds.reloadErrors.join('\n'),
    },
  ].filter(Boolean);
}

/** @param {import('../main.js').Page} page */
export function startWarningBanners(page) {
  const {connection, allWorlds, world, navigation, relationForm} = page;
  const actions = {'All worlds': () => navigation.go(null), 'Add an enemy': () => relationForm.open()};
  const build = ({isGrave, title, text, lines, action}) =>
    make(isGrave ? 'div.banner.grave' : 'div.banner', {}, make('strong', {}, title), text,
      action && make('button', {onclick: actions[action]}, action), lines && make('pre', {}, lines));
  const show = throttled(() => {
    document.querySelector('main').classList.toggle('stale', connection.faults.size > 0);
    showList(byId('banners'), bannersOf(page), JSON.stringify, build);
  }, 100);
  connection.on('change', show);
  allWorlds.on('change', show);
  world.on('moment loaded zones states', show);
}
