// The panel's tabs. On a phone their lists are folded away until a tab is chosen.
import {byId} from './dom.js';

const tabs = [...document.querySelectorAll('[role=tab]')];

/** @param {string} name of a tab's panel */
export function selectTab(name) {
  for (const tab of tabs) {
    const isChosen = tab.id === `${name}-tab`;
    tab.setAttribute('aria-selected', isChosen);
    tab.tabIndex = isChosen ? 0 : -1;
    byId(tab.getAttribute('aria-controls')).hidden = !isChosen;
  }
  document.body.classList.add('browsing');
  byId(name).dispatchEvent(new Event('shown'));
}

/** Gives a phone's room back to the map. */
export function foldTabs() {
  document.body.classList.remove('browsing');
}

/** Hides the tabs that are about one world, where none is open. @param {boolean} hasWorld */
export function showWorldTabs(hasWorld) {
  const ofWorld = [byId('zones-tab'), byId('relations-tab')];
  ofWorld.forEach(tab => Object.assign(tab, {hidden: !hasWorld}));
  if (!hasWorld && ofWorld.some(tab => tab.tabIndex === 0)) {
    selectTab('events');
    foldTabs();
  }
}

export function startTabs() {
  byId('fold').onclick = () => document.body.classList.toggle('browsing');
  for (const tab of tabs) {
    tab.onclick = () => (tab.tabIndex === 0 && document.body.classList.contains('browsing') ? foldTabs() :
      selectTab(tab.getAttribute('aria-controls')));
    tab.onkeydown = ({key}) => {
      const shown = tabs.filter(each => !each.hidden);
      const step = {ArrowRight: 1, ArrowLeft: shown.length - 1}[key];
      if (!step) return;
      const next = shown[(shown.indexOf(tab) + step) % shown.length];
      next.click();
      next.focus();
    };
  }
}
