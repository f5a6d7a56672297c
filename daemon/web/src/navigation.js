// Which world and moment are shown. They are in the address, but the page is never loaded again,
// so the sound and the stream go on.
import {make, throttled} from './common/dom.js';

const ADDRESS_EVERY_MS = 500;

/** @param {?string} world @param {?number} at @returns {string} */
export function addressOf(world, at = null) {
  if (world === null) return location.pathname;
  // Colons need no escaping in a query, and the moment is easier to read with them.
  return `?${new URLSearchParams({world})}${at === null ? '' : `&at=${new Date(at).toISOString()}`}`;
}

function readAddress() {
  const query = new URLSearchParams(location.search);
  const at = Date.parse(query.get('at'));
  return [query.get('world') || null, at >= 0 ? at : null];
}

export class Navigation {
  /**
   * @param {{world: import('./data/world.js').World, sync: import('./data/world_sync.js').WorldSync,
   *          playback: import('./data/playback.js').Playback}} page
   * @param {() => Promise<boolean>} mayLeave asks about any unfinished edit
   */
  constructor({world, sync, playback}, mayLeave) {
    Object.assign(this, {world, sync, playback, mayLeave, isGoing: false});
    const showAddress = () => this.isGoing || history.replaceState(null, '', addressOf(world.name, world.at));
    world.on('moment', throttled(showAddress, ADDRESS_EVERY_MS));
    window.addEventListener('popstate', async () => {
      if (!await this.go(...readAddress(), false)) history.pushState(null, '', addressOf(world.name, world.at));
    });
  }

  /** Shows what the address names. */
  start() {
    return this.go(...readAddress(), false);
  }

  /**
   * @param {?string} name null for the overview @param {?number} at null for the present
   * @param {boolean} isNewEntry in the browser's history
   * @returns {Promise<boolean>} once it is shown; false if the user stayed, or has gone elsewhere since
   */
  async go(name, at = null, isNewEntry = true) {
    const {world, playback} = this;
    if (name === world.name && at === world.at) return true;
    if (!await this.mayLeave()) return false;
    if (isNewEntry) history.pushState(null, '', addressOf(name, at));
    if (name !== world.name) {
      this.isGoing = true;
      world.open(name);
      await this.sync.refresh();
      this.isGoing = false;
    }
    if (name !== world.name || !world.isLoaded) return name === world.name;
    playback.pause();
    if (at !== world.at) await (at === null ? playback.goLive() : playback.seek(at));
    return name === world.name;
  }

  /**
   * A link that can also be opened in another tab.
   * @param {string} tag "a" with its classes @param {?string} name of a world @param {...(Node|string)} children
   * @returns {HTMLElement}
   */
  link(tag, name, ...children) {
    return make(tag, {href: addressOf(name), onclick: event => this.follow(event, name)}, ...children);
  }

  /** @param {MouseEvent} click on a link @param {?string} name of its world */
  follow(click, name) {
    if (click.ctrlKey || click.metaKey || click.shiftKey) return;
    click.preventDefault();
    this.go(name);
  }
}
