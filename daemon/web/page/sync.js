// Keeps a World up to date: events by the stream, and the rest by asking.
import {call, daemonNow, pause} from './api.js';
import {throttled} from './dom.js';
import {followStream} from './stream.js';

const ENTITIES_MS = 400;
const STATE_MS = 1000;
// An abridged state is tens of megabytes, and its alarms come by the stream anyway.
const ABRIDGED_STATE_MS = 10000;
const REVISION_MS = 3000;
// How many events back the feed starts.
const BACKLOG = 1000;
const ALARMS_DATED_AT_ONCE = 25;

/** @returns {Promise<object[]>} the worlds that the daemon knows, without their zones */
export async function listWorlds() {
  // No zone is owned by "*".
  const {worlds} = await call('state', {owners: ['*']});
  return worlds.sort((a, b) => a.world.localeCompare(b.world, undefined, {numeric: true}));
}

// An alarm that was open before the page was has its time only in the event that raised it.
async function dateAlarms(world) {
  const undated = [...world.alarms.values()].filter(alarm => alarm.since === undefined);
  for (const alarm of undated.slice(0, ALARMS_DATED_AT_ONCE)) {
    const [first] = (await call('events', {after: alarm.episode - 1, limit: 1})).events;
    alarm.since = first && first.seq === alarm.episode ? first.at : null;
  }
  if (undated.length) world.tell('alarms');
}

export class Sync {
  /** @param {import('./world.js').World} world */
  constructor(world) {
    this.world = world;
    this.revision = null;
    this.zoneTurn = Promise.resolve();
    this.refreshZonesSoon = throttled(() => this.refreshZones(), 500);
  }

  /** Resolves once the first picture is complete, and goes on for ever. */
  async start() {
    const {world} = this;
    let start;
    const begin = async () => {
      const {journal} = await call('hello');
      await this.loadZones();
      await this.loadEntities();
      await this.loadState();
      start = {journal, seq: world.alarmsSeq};
    };
    while (!await this.attempt('start', begin)) await pause(REVISION_MS);
    this.listen(start);
    this.repeat('entities', () => ENTITIES_MS, () => document.hidden || this.loadEntities());
    this.repeat('state', () => (world.isAbridged ? ABRIDGED_STATE_MS : STATE_MS),
      () => this.loadState().then(() => dateAlarms(world)));
    this.repeat('worlds', () => REVISION_MS, async () => {
      world.allWorlds = await listWorlds();
      world.tell('worlds');
      await this.refreshZones();
    });
  }

  /** @returns {Promise<boolean>} once the zones are no older than this call */
  refreshZones() {
    this.zoneTurn = this.zoneTurn.then(() => this.attempt('zones', () => this.loadZones()));
    return this.zoneTurn;
  }

  async loadZones() {
    const {world} = this;
    const {revision, background} = await call('map', {world: world.name});
    if (String(background || null) !== String(world.background)) {
      world.background = background || null;
      world.tell('background');
    }
    if (revision === this.revision) return;
    world.takeZones(await call('zones', {world: world.name, outline: true}));
    this.revision = revision;
  }

  async loadEntities() {
    this.world.takeEntities(await call('entities', {world: this.world.name}));
  }

  async loadState() {
    this.world.takeState(await call('state', {worlds: [this.world.name]}));
  }

  setFault(activity, error) {
    if (error) this.world.faults.set(activity, error);
    if (error || this.world.faults.delete(activity)) this.world.tell('link');
  }

  async attempt(activity, action) {
    const error = await Promise.resolve().then(action).then(() => null, failure => failure);
    this.setFault(activity, error);
    return !error;
  }

  // A slow answer lengthens the wait, so that a busy daemon is asked less.
  async repeat(activity, waitMs, action) {
    for (;;) {
      const began = performance.now();
      const isDone = await this.attempt(activity, action);
      const tookMs = Math.min(performance.now() - began, REVISION_MS);
      await pause(isDone ? Math.max(waitMs(), 2 * tookMs) : STATE_MS);
    }
  }

  listen({journal, seq}) {
    const {world} = this;
    let newsAfter = seq;
    let isFirst = true;
    const query = new URLSearchParams({world: world.name});
    followStream(query, `${journal}:${Math.max(0, seq - BACKLOG)}`, {
      onOpen: reply => {
        // With `worlds`, this is another history, whose numbers mean nothing in the old one.
        if (reply.worlds) {
          newsAfter = reply.seq;
          world.alarmsSeq = 0;
          world.alarms.clear();
          world.takeState(reply);
        }
        if (reply.gap && !isFirst) world.tell('event', {type: 'gap', at: daemonNow()}, true);
        isFirst = false;
        world.isStreaming = true;
        this.setFault('stream', null);
        world.tell('link');
      },
      onEvent: event => {
        world.takeEvent(event);
        world.tell('event', event, event.seq > newsAfter);
        if (event.type === 'config') this.refreshZonesSoon();
      },
      onDown: error => {
        world.isStreaming = false;
        this.setFault('stream', error);
      },
    });
  }
}
