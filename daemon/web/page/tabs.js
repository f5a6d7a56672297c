// The panel's tabs.
import {byId} from './dom.js';

export function startTabs() {
  const tabs = [...document.querySelectorAll('[role=tab]')];
  const select = chosen => tabs.forEach(tab => {
    tab.setAttribute('aria-selected', tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(tab.getAttribute('aria-controls')).hidden = tab !== chosen;
  });
  tabs.forEach((tab, i) => {
    tab.onclick = () => select(tab);
    tab.onkeydown = ({key}) => {
      const step = {ArrowRight: 1, ArrowLeft: tabs.length - 1}[key];
      if (!step) return;
      const next = tabs[(i + step) % tabs.length];
      select(next);
      next.focus();
    };
  });
}
