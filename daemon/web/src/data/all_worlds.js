// Every world that the token may see, with its open alarms, kept up to date over one stream.
// Its topics are `change`, and `event` for each event that is not about one entity's presence.
import {byName} from '../common/format.js';
import {EventEmitter} from '../common/event_emitter.js';
import {call, daemonNow} from './api.js';
import {followStream} from './stream.js';

/** @typedef {{world: string, zone: string, title: string, status: string, episode: number,
 *             intruders: number, inside: number, since: ?number}} Alarm */
/** @typedef {{name: string, isOnline: boolean, alarms: Map<string, Alarm>, state: object}} Summary
 *  `alarms` are by zone id, and `state` is the world as the op `state` last gave it */

const STATE_MS = 2000;
const ALARMS_DATED_AT_ONCE = 25;
const RECENT_MS = 60000;
const ALARM_TYPES = ['alarm', 'breach', 'escalate', 'clear'];
export const NOTABLE_TYPES = [...ALARM_TYPES, 'inbound', 'control', 'online', 'offline', 'config'];

/** @param {Summary} summary @returns {string} why an alarm there could be missed now, if it could */
export function troubleOf({state: {refused, rejected, runs_alternate: runsAlternate}}) {
  const isRecent = last => last && daemonNow() - last.at < RECENT_MS;
  if (runsAlternate) return 'Two game servers seem to report under this name, and silence each other.';
  if (isRecent(refused)) return `Batches are being refused: ${refused.message}.`;
  if (!isRecent(rejected)) return '';
  return `Rows are being rejected${rejected.entity ? `, as for “${rejected.entity}”` : ''}: ${rejected.error}.`;
}

/** @param {Summary} summary @returns {boolean} whether it is watched, but no zone there can alarm */
export const lacksEnemies = ({isOnline, state}) => isOnline && Boolean(state.no_enemies);

/** @param {Summary} summary @returns {string} breach, alarm, trouble, offline or clear, from worst to best */
export function statusOf(summary) {
  const alarms = [...summary.alarms.values()];
  if (alarms.length) return alarms.some(alarm => alarm.status === 'breach') ? 'breach' : 'alarm';
  if (troubleOf(summary) || lacksEnemies(summary)) return 'trouble';
  return summary.isOnline ? 'clear' : 'offline';
}

const rankOf = summary => ['breach', 'alarm', 'trouble', 'offline', 'clear'].indexOf(statusOf(summary));

export class AllWorlds extends EventEmitter {
  /** @param {boolean} isToldOfTrouble false for a token bounded to owners */
  constructor(isToldOfTrouble) {
    super();
    this.isToldOfTrouble = isToldOfTrouble;
    /** @type {Map<string, Summary>} */
    this.byName = new Map();
    // Events and replies to `state` overtake each other; whichever has the later `seq` decides.
    this.seq = 0;
    this.isLoaded = false;
    this.reloadErrors = [];
  }

  /** @returns {Summary[]} */
  worstFirst() {
    return [...this.byName.values()].map(summary => [rankOf(summary), summary])
      .sort(([rankA, a], [rankB, b]) => rankA - rankB || b.alarms.size - a.alarms.size || byName(a.name, b.name))
      .map(([, summary]) => summary);
  }

  /** @returns {Alarm[]} */
  alarms() {
    return [...this.byName.values()].flatMap(summary => [...summary.alarms.values()]);
  }

  /** @param {import('./connection.js').Connection} connection */
  start(connection) {
    const brief = {alarmed: true, present: false};
    followStream(new URLSearchParams({...brief, types: NOTABLE_TYPES}), {
      onOpen: reply => {
        // With `worlds`, this may be another history, whose numbers mean nothing in the old one.
        if (reply.worlds) this.byName.clear();
        if (reply.worlds || reply.gap) this.seq = 0;
        if (reply.worlds) this.takeState(reply);
        connection.isStreaming = true;
        connection.setFault('stream', null);
        connection.emit('change');
      },
      onEvent: event => {
        if (event.seq > this.seq) this.takeEvent(event);
        this.emit('event', event);
      },
      onDown: error => {
        connection.isStreaming = false;
        connection.setFault('stream', error);
      },
    });
    connection.repeat('worlds', STATE_MS, async () => {
      this.takeState(await call('state', brief));
      await this.dateAlarms();
    });
  }

  summaryOf(name) {
    if (!this.byName.has(name)) this.byName.set(name, {name, isOnline: false, alarms: new Map(), state: {}});
    return this.byName.get(name);
  }

  takeState(reply) {
    const isCurrent = reply.seq >= this.seq;
    const states = [...reply.worlds, ...(reply.refused_worlds || [])];
    states.forEach(state => this.takeWorld(state, isCurrent));
    if (isCurrent) {
      this.byName = new Map(states.map(({world}) => [world, this.byName.get(world)]));
      this.seq = reply.seq;
    }
    this.reloadErrors = reply.reload_errors || [];
    this.isLoaded = true;
    this.emit('change');
  }

  // An outdated reply still has the newest counts of intruders, which change without an event.
  takeWorld(state, isCurrent) {
    const summary = Object.assign(this.summaryOf(state.world), {state});
    const known = summary.alarms;
    if (isCurrent) Object.assign(summary, {isOnline: Boolean(state.online), alarms: new Map()});
    for (const {zone, name, status, episode, intruders, inside} of state.zones || []) {
      const isKnown = known.has(zone) && known.get(zone).episode === episode;
      const alarm = isKnown ? known.get(zone) : {world: state.world, zone, episode};
      Object.assign(alarm, {title: name || zone, intruders, inside});
      if (isCurrent) summary.alarms.set(zone, Object.assign(alarm, {status}));
    }
  }

  takeEvent({type, seq, at, world, zone, name, episode, intruders, inside}) {
    if (type === 'online' || type === 'offline') {
      this.summaryOf(world).isOnline = type === 'online';
    } else if (type === 'clear') {
      this.summaryOf(world).alarms.delete(zone);
    } else if (ALARM_TYPES.includes(type)) {
      const {alarms} = this.summaryOf(world);
      const alarm = alarms.get(zone) || {world, zone, episode, status: 'alarm'};
      if (type === 'alarm') alarm.since = at;
      if (type === 'breach') alarm.status = type;
      alarms.set(zone, Object.assign(alarm, {title: name || zone, intruders, inside}));
    } else {
      return;
    }
    this.seq = seq;
    this.emit('change');
  }

  // An alarm that was open before the page was has its time only in the event that raised it.
  async dateAlarms() {
    const undated = this.alarms().filter(alarm => alarm.since === undefined);
    for (const alarm of undated.slice(0, ALARMS_DATED_AT_ONCE)) {
      const [first] = (await call('events', {after: alarm.episode - 1, limit: 1})).events;
      alarm.since = first && first.seq === alarm.episode ? first.at : null;
    }
    if (undated.length) this.emit('change');
  }
}
