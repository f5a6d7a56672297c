// Says when the picture cannot be trusted: no connection, a silent game, or a failed reload.
import {Refusal} from './api.js';
import {byId, make, setText, showList} from './dom.js';

function bannersOf({faults, isOnline, isAbridged, reloadErrors}) {
  const errors = [...faults.values()];
  const refusal = errors.find(error => error instanceof Refusal);
  const banners = [];
  if (refusal) {
    banners.push({isGrave: true, title: 'Refused by the daemon', text: refusal.message});
  } else if (errors.length) {
    banners.push({
      isGrave: true, title: 'Connection lost',
      text: 'The map is out of date. It keeps trying, and will catch up on what it missed.',
    });
  } else if (isOnline === false) {
    banners.push({title: 'World offline', text: 'Its game is not reporting, so no alarm can be raised.'});
  }
  if (isAbridged) {
    banners.push({title: 'Too many to name', text: 'Every alarm is shown, but not every intruder is named or ringed.'});
  }
  if (reloadErrors.length) {
    banners.push({
      title: 'The last reload failed', text: 'The zones from before are still in force.',
      lines: reloadErrors.join('\n'),
    });
  }
  return banners;
}

function linkOf({faults, isStreaming, isOnline}) {
  if (faults.size) return ['down', 'Reconnecting'];
  if (!isStreaming) return ['', 'Connecting'];
  return isOnline ? ['live', 'Live'] : ['', 'Offline'];
}

/** @param {import('./world.js').World} world */
export function showStatus(world) {
  const [className, text] = linkOf(world);
  setText(Object.assign(byId('link'), {className}), text);
  byId('stage').classList.toggle('stale', world.faults.size > 0);
  showList(byId('banners'), bannersOf(world), JSON.stringify, banner =>
    make(banner.isGrave ? 'div.banner.grave' : 'div.banner', {}, make('strong', {}, banner.title), banner.text,
      banner.lines && make('pre', {}, banner.lines)));
}
