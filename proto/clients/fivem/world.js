// One routing bucket's talk with the daemon, a request at a time. It calls no natives.
'use strict';

const {randomBytes} = require('crypto');
const {performance} = require('perf_hooks');
const {isPassing} = require('./link.js');

const STAGES = {alarm: ['alarm'], breach: ['alarm', 'breach']};
const EDIT_RETRY_MS = 1000;
// Edits go before later batches, but a long series of them must not hide an intruder.
const BATCH_HOLD_MS = 1000;

class World {
  // `onEvent` and `log` are called from Node's callbacks.
  constructor(name, {link, run, types, onEvent, log}) {
    Object.assign(this, {name, link, run, types, onEvent, log});
    this.batch = null; // the newest that is unsent: {time, rows, respawned, teleported}
    this.edits = []; // {op, fields, transient, done?, ownedZone?}
    this.editRetryAt = 0;
    this.holdUntil = Infinity;
    this.openAlarms = new Map();
    this.inherited = new Map(); // alarms of the last match, which were not told
    this.hasReported = false;
    this.told = new Map();
    this.cursor = null;
    this.wantsEvents = true;
    this.isBusy = false;
    this.acceptedBy = null; // the journal of the daemon that has seen this run
  }

  static newRun() {
    return randomBytes(12).toString('hex');
  }

  get hasBusiness() {
    return this.openAlarms.size > 0 || this.edits.length > 0;
  }

  report(batch) {
    this.batch = absorb(batch, this.batch);
    this.advance();
  }

  edit(edit) {
    this.edits.push(edit);
    this.advance();
  }

  setOwner(zone, owner, transient) {
    // A lasting change matters again when the run ends, so a transient one leaves it be.
    this.edits = this.edits.filter((old) => old.ownedZone !== zone || (transient && !old.transient));
    this.edit({op: 'zone.set', fields: {zone: {id: zone, owner}}, transient, ownedZone: zone});
  }

  advance() {
    if (this.isBusy || !this.link.journal) return;
    if (this.wantsEvents && !this.cursor) return this.takeSnapshot();
    const now = performance.now();
    if (this.edits.length && now >= this.editRetryAt && (!this.batch || now < this.holdUntil)) {
      this.holdUntil = Math.min(this.holdUntil, now + BATCH_HOLD_MS);
      return this.sendEdit(this.edits[0]);
    }
    this.holdUntil = Infinity;
    if (this.batch) this.sendBatch();
  }

  ask(request, onReply, {onLoss = () => {}, canWait = false} = {}) {
    this.isBusy = true;
    this.link.ask(request, (reply) => {
      this.isBusy = false;
      if (!reply) return onLoss();
      const verdict = isPassing(reply) ? 'put off' : 'refused';
      if (!reply.ok) this.complain(request.op, `${request.op} was ${verdict}: ${reply.error.message}`);
      onReply(reply);
      this.advance();
    }, canWait);
  }

  // Logs a lasting fault once.
  complain(subject, complaint) {
    if (complaint !== this.told.get(subject)) this.log(`${this.name}: ${complaint}`);
    this.told.set(subject, complaint);
  }

  sendEdit(edit) {
    const lifetime = edit.transient ? {transient: true, run: this.run} : {};
    this.ask({...edit.fields, op: edit.op, world: this.name, ...lifetime}, (reply) => {
      // A daemon may put edits off and still take batches, as a fleet's does without NATS.
      if (isPassing(reply)) {
        this.editRetryAt = performance.now() + EDIT_RETRY_MS;
        return;
      }
      if (this.edits[0] === edit) this.edits.shift();
      if (edit.done) edit.done(reply);
    }, {canWait: true});
  }

  sendBatch() {
    const batch = this.batch;
    Object.assign(this, {batch: null, hasReported: true});
    const request = {
      op: 'positions', world: this.name, run: this.run, time: batch.time, full: true, entities: batch.rows,
      gone: [...batch.respawned], teleported: [...batch.teleported], types: this.types,
      journal: this.acceptedBy, ...this.cursor,
    };
    this.ask(request, (reply) => this.onPositions(reply, batch), {onLoss: () => {
      this.batch = this.batch ? absorb(this.batch, batch) : batch;
    }});
  }

  onPositions(reply, batch) {
    // What the token may do has changed, so find out again whether it can watch.
    if (!reply.ok && reply.error.code === 'forbidden') Object.assign(this, {cursor: null, wantsEvents: true});
    if (!reply.ok) return;
    this.acceptedBy = this.link.journal;
    const [fault] = reply.rejected;
    if (fault) this.complain('row', `player ${batch.rows[fault.index][0]} was left out: ${fault.error}`);
    if (reply.gap) {
      this.cursor = null;
    } else if (reply.events) {
      this.cursor = {journal: reply.journal, after: reply.next};
      reply.events.forEach((event) => this.take(event));
    }
  }

  // Takes the game from the alarms that it knew to those that are open now.
  takeSnapshot() {
    this.ask({op: 'state', worlds: [this.name], alarmed: true, present: false}, (state) => {
      // With a token that cannot watch, asking for events would have each batch refused.
      this.wantsEvents = state.ok;
      if (!state.ok) return;
      this.cursor = {journal: this.link.journal, after: state.seq};
      this.clearAll('gap');
      this.inherited.clear();
      for (const {zone, owner, episode, status} of state.worlds.flatMap((world) => world.zones)) {
        for (const type of STAGES[status] || []) {
          const event = {type, world: this.name, zone, owner, episode, standing: true};
          if (this.hasReported) this.tell(event);
          else if (type === 'alarm') this.inherited.set(zone, event);
        }
      }
    });
  }

  clearAll(reason) {
    for (const {world, zone, owner, episode} of [...this.openAlarms.values()]) {
      this.tell({type: 'clear', world, zone, owner, episode, reason});
    }
  }

  // The first batch ends the last match's alarms. One is told of only if it goes on.
  take(event) {
    const inherited = event.episode && this.inherited.get(event.zone);
    if (inherited) this.inherited.delete(event.zone);
    if (inherited && event.type === 'clear') return;
    if (inherited && event.type !== 'alarm') this.tell(inherited);
    this.tell(event);
  }

  tell(event) {
    if (event.type === 'alarm') this.openAlarms.set(event.zone, event);
    if (event.type === 'clear') this.openAlarms.delete(event.zone);
    this.onEvent(event);
  }
}

// Lets `newer` stand for `older` too, which the daemon may never see.
function absorb(newer, older) {
  if (!older) return newer;
  const known = new Set(older.rows.map(([id]) => id));
  for (const [id] of newer.rows) {
    // Whoever was missing in between died or left, and no path may be drawn from where that was.
    if (!known.has(id) || older.respawned.has(id)) newer.respawned.add(id);
    if (older.teleported.has(id)) newer.teleported.add(id);
  }
  return newer;
}

module.exports = {World};
