// One routing bucket's talk with the daemon, a request at a time. It calls no natives.
'use strict';

const {randomBytes} = require('crypto');

const STAGES = {alarm: ['alarm'], breach: ['alarm', 'breach']};

class World {
  // `onEvent` and `log` are called from Node's callbacks.
  constructor(name, {link, run, types, onEvent, log}) {
    Object.assign(this, {name, link, run, types, onEvent, log});
    this.batch = null; // the newest that is unsent: {time, rows, respawned, teleported}
    this.handovers = [];
    this.openAlarms = new Map();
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
    return this.openAlarms.size > 0 || this.handovers.length > 0;
  }

  report(batch) {
    this.batch = absorb(batch, this.batch);
    this.advance();
  }

  setOwner(zone, owner, transient) {
    // A lasting change matters again when the run ends, so a transient one leaves it be.
    this.handovers = this.handovers.filter((old) => old.zone.id !== zone || (transient && !old.transient));
    this.handovers.push({zone: {id: zone, owner}, transient});
    this.advance();
  }

  advance() {
    if (this.isBusy || !this.link.journal) return;
    // A run's first batch would undo a transient change that came before it.
    const handover = this.handovers.find(({transient}) => !transient || this.acceptedBy === this.link.journal);
    if (this.wantsEvents && !this.cursor) this.takeSnapshot();
    else if (handover) this.sendHandover(handover);
    else if (this.batch) this.sendBatch();
  }

  ask(request, onReply, onLoss = () => {}) {
    this.isBusy = true;
    this.link.ask(request, (reply) => {
      this.isBusy = false;
      if (!reply) return onLoss();
      if (!reply.ok) this.complain(request.op, `${request.op} was refused: ${reply.error.message}`);
      onReply(reply);
      this.advance();
    });
  }

  // Logs a lasting fault once.
  complain(subject, complaint) {
    if (complaint !== this.told.get(subject)) this.log(`${this.name}: ${complaint}`);
    this.told.set(subject, complaint);
  }

  sendHandover(handover) {
    this.ask({op: 'zone.set', world: this.name, ...handover}, () => {
      this.handovers = this.handovers.filter((other) => other !== handover);
    });
  }

  sendBatch() {
    const batch = this.batch;
    this.batch = null;
    const request = {
      op: 'positions', world: this.name, run: this.run, time: batch.time, full: true, entities: batch.rows,
      gone: [...batch.respawned], teleported: [...batch.teleported], types: this.types, ...this.cursor,
    };
    this.ask(request, (reply) => this.onPositions(reply, batch), () => {
      this.batch = this.batch ? absorb(this.batch, batch) : batch;
    });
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
      reply.events.forEach((event) => this.tell(event));
    }
  }

  // Takes the game from the alarms that it knew to those that are open now.
  takeSnapshot() {
    this.ask({op: 'state', worlds: [this.name]}, (state) => {
      // With a token that cannot watch, asking for events would have each batch refused.
      this.wantsEvents = state.ok;
      if (!state.ok) return;
      this.cursor = {journal: this.link.journal, after: state.seq};
      this.clearAll('gap');
      for (const {zone, owner, episode, status} of state.worlds.flatMap((world) => world.zones)) {
        for (const type of STAGES[status] || []) {
          this.tell({type, world: this.name, zone, owner, episode, standing: true});
        }
      }
    });
  }

  clearAll(reason) {
    for (const {world, zone, owner, episode} of [...this.openAlarms.values()]) {
      this.tell({type: 'clear', world, zone, owner, episode, reason});
    }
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
