// The stored events that pass one query, newest first: new ones as they come, older ones on demand.
import {call} from './api.js';

const PAGE = 100;
// A reader that is further behind than this starts again from the newest.
const CATCH_UP_PAGES = 5;

export class EventPages {
  /** @param {object} fields filters for `events` @param {(event: object) => boolean} accepts */
  constructor(fields, accepts) {
    Object.assign(this, {fields, accepts, events: [], wanted: PAGE, hasOlder: true, hasGap: false});
    // The cursors at the two ends.
    Object.assign(this, {journal: null, after: null, before: null});
  }

  /** Whether more must be read to have as many as are wanted. */
  get isShort() {
    return this.hasOlder && this.events.length < this.wanted;
  }

  wantMore() {
    this.wanted = this.events.length + PAGE;
  }

  /** Reads what is new, and one page back if it is short. Calls must not overlap. */
  async read() {
    if (this.after === null || !await this.readNewer()) {
      const {journal, next} = await call('events', {after: 'now'});
      Object.assign(this, {journal, after: next, before: next + 1, events: [], hasOlder: true});
    }
    if (this.isShort) {
      const page = await call('events', {...this.fields, before: this.before, journal: this.journal, limit: PAGE});
      Object.assign(this, {before: page.next, hasOlder: page.more});
      this.events.push(...page.events.filter(this.accepts));
    }
    if (this.events.length > this.wanted) {
      this.events.length = this.wanted;
      Object.assign(this, {before: this.events[this.wanted - 1].seq, hasOlder: true});
    }
  }

  /** @returns {Promise<boolean>} whether it caught up */
  async readNewer() {
    for (let pages = 0; pages < CATCH_UP_PAGES; pages++) {
      const page = await call('events', {...this.fields, after: this.after, journal: this.journal});
      this.hasGap = this.hasGap || Boolean(page.gap);
      if (page.gap) return false;
      this.after = page.next;
      this.events.unshift(...page.events.filter(this.accepts).reverse());
      if (!page.more || !page.events.length) return true;
    }
    return false;
  }
}
