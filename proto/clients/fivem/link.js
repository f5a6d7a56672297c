// One connection for all worlds, kept up. It runs in Node's callbacks, so it calls no natives.
'use strict';

const net = require('net');
const tls = require('tls');
const {performance} = require('perf_hooks');
const {frame, decode} = require('./msgpack.js');

const HELLO_MS = 5000;
const SILENCE_MS = 25000;
const FRAME_BYTES_MAX = 256 << 20;

// Whether the same request may succeed later.
const isPassing = (reply) => !reply.ok && ['busy', 'storage'].includes(reply.error.code);

function parseAddress(address) {
  const parts = /^\[?([^/\]]+)\]?:(\d+)$/.exec(address);
  if (!parts || parts[2] < 1 || parts[2] > 65535) throw new Error(`${JSON.stringify(address)} is not HOST:PORT`);
  return {address, host: parts[1], port: Number(parts[2])};
}

class Link {
  // `secure` is null, or options for tls.connect(). Throws for an address that cannot work.
  constructor({addresses, token, secure, log}) {
    this.addresses = addresses.map(parseAddress);
    Object.assign(this, {token, secure, log, socket: null, index: 0, failures: 0, retryAt: 0, told: new Map()});
    // The name of the daemon's history, while it is ready for requests.
    this.journal = null;
    this.awaited = [];
  }

  // Connects when it is time to, and gives up on a daemon that has gone silent.
  maintain() {
    const now = performance.now();
    if (!this.socket && now >= this.retryAt) this.connect();
    else if (this.awaited.length && now - this.heardAt > (this.journal ? SILENCE_MS : HELLO_MS)) this.drop('no answer');
  }

  // Calls `done` once: with the reply, or with null if the request has to be made again.
  // With `canWait`, a refusal that will pass is a reply like any other.
  ask(request, done, canWait = false) {
    if (!this.socket) return done(null);
    if (!this.awaited.length) this.heardAt = performance.now();
    this.awaited.push({done, canWait});
    this.socket.write(frame(request));
  }

  close() {
    this.retryAt = Infinity;
    if (this.socket) this.socket.end();
    this.socket = this.journal = null;
    this.awaited = [];
  }

  connect() {
    const {address, host, port} = this.addresses[this.index];
    const socket = this.secure ? tls.connect({...this.secure, host, port}) : net.connect({host, port});
    const whileCurrent = (handler) => (news) => socket === this.socket && handler(news);
    Object.assign(this, {socket, unread: Buffer.alloc(0)});
    socket.setNoDelay(true);
    socket.on('data', whileCurrent((bytes) => this.receive(bytes)));
    socket.on('error', whileCurrent((error) => this.drop(error.message)));
    socket.on('close', whileCurrent(() => this.drop('the daemon closed the connection')));
    this.ask({op: 'hello', token: this.token || undefined}, (reply) => {
      if (reply && !reply.ok) return this.drop(reply.error.message);
      if (!reply) return;
      this.journal = reply.journal;
      this.told.delete(address);
      this.log(`connected to ${address}`);
    });
  }

  receive(bytes) {
    this.heardAt = performance.now();
    this.unread = Buffer.concat([this.unread, bytes]);
    while (this.socket && this.unread.length >= 4) {
      const end = 4 + this.unread.readUInt32BE(0);
      if (end > FRAME_BYTES_MAX) return this.drop('this is not Picket\'s TCP port');
      if (this.unread.length < end) return;
      const body = this.unread.slice(4, end);
      this.unread = this.unread.slice(end);
      this.answer(body);
    }
  }

  answer(body) {
    let reply;
    try {
      reply = decode(body);
      const [{canWait} = {}] = this.awaited;
      if (!reply.ok && (reply.error.code === 'unauthorized' || (isPassing(reply) && !canWait))) {
        return this.drop(reply.error.message);
      }
    } catch (error) {
      return this.drop(`the reply cannot be read: ${error.message}`);
    }
    if (this.journal) this.failures = 0;
    if (this.awaited.length) this.awaited.shift().done(reply);
  }

  drop(cause) {
    const {address} = this.addresses[this.index];
    if (this.told.get(address) !== cause) this.log(`no contact with ${address}, still trying: ${cause}`);
    this.told.set(address, cause);
    this.socket.destroy();
    this.socket = this.journal = null;

    // The address that served is tried again first: only it can resume without a gap.
    if (this.failures > 0) this.index = (this.index + 1) % this.addresses.length;
    const rounds = this.failures++ / this.addresses.length;
    const pauseMs = Number.isInteger(rounds) ? Math.min(250 * 2 ** rounds, 5000) : 0;
    this.retryAt = performance.now() + pauseMs * (0.5 + Math.random() / 2);
    this.awaited.splice(0).forEach(({done}) => done(null));
  }
}

module.exports = {Link, isPassing};
