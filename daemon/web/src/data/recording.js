// What is recorded of the open world, and the events to mark on its timeline. Its topic is `change`.
import {oneAtATime} from '../common/dom.js';
import {EventEmitter} from '../common/event_emitter.js';
import {call, daemonNow} from './api.js';

const REFRESH_MS = 3000;
// A recording that ends within this of the present is taken to go on.
const ONGOING_MS = 5000;
const MARKS_MAX = 20000;
const MARKED_TYPES = ['alarm', 'breach', 'inbound'];

export class Recording extends EventEmitter {
  /** @param {import('./world.js').World} world @param {boolean} isAllowed by the token */
  constructor(world, isAllowed) {
    super();
    Object.assign(this, {world, isAllowed});
    // A failure leaves the timeline as it was, until the next try.
    this.refresh = oneAtATime(() => this.load().catch(() => {}));
    world.on('opened', () => this.forget());
    world.on('loaded', this.refresh);
    setInterval(() => document.hidden || this.refresh(), REFRESH_MS);
    world.allWorlds.on('event', event => {
      if (event.world !== world.name || !MARKED_TYPES.includes(event.type)) return;
      if (this.marks.push(event) > MARKS_MAX) this.marks.shift();
    });
    this.forget();
  }

  forget() {
    /** @type {{from: number, to: number}[]} oldest first, in Unix ms */
    this.stretches = [];
    /** @type {object[]} events, oldest first */
    this.marks = [];
    this.hasOldMarks = this.isOngoing = false;
    this.emit('change');
  }

  /** @param {number} at @returns {boolean} */
  covers(at) {
    return this.stretches.some(({from, to}) => from <= at && at <= to);
  }

  async load() {
    const {name, isLoaded} = this.world;
    if (!this.isAllowed || !isLoaded) return;
    const askedAt = daemonNow();
    const {stretches} = await call('recording', {world: name});
    if (name !== this.world.name) return;
    this.stretches = stretches;
    this.isOngoing = stretches.some(({to}) => askedAt - to < ONGOING_MS);
    this.emit('change');
    if (!stretches.length || this.hasOldMarks) return;
    this.hasOldMarks = true;
    this.loadOldMarks(name, stretches[0].from).catch(() => Object.assign(this, {hasOldMarks: false}));
  }

  async loadOldMarks(name, since) {
    const {marks} = this;
    let page = {more: true, next: 'now'};
    while (page.more && marks === this.marks && marks.length < MARKS_MAX) {
      page = await call('events', {world: name, types: MARKED_TYPES, before: page.next, since});
      const known = new Set(marks.map(event => event.seq));
      marks.push(...page.events.filter(event => !known.has(event.seq)));
      marks.sort((a, b) => a.seq - b.seq);
      this.emit('change');
    }
  }
}
