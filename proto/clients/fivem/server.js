// The game's side: it reads players through natives, and raises events for other resources.
/* global DoesEntityExist, GetConvar, GetConvarInt, GetCurrentResourceName, GetEntityCoords, GetEntityHeading,
   GetEntityHealth, GetGameTimer, GetPlayerName, GetPlayerPed, GetPlayerRoutingBucket, GetVehiclePedIsIn,
   GetVehicleType, LoadResourceFile, Player, emit, getPlayers, on */
'use strict';

const {Link} = require('./link.js');
const {World} = require('./world.js');

const DEFAULT_TYPES = ['alarm', 'breach', 'escalate', 'clear', 'inbound', 'control'];
const NIL = 'picket:nil';
// An empty bucket is reported for this long, so that one in frequent use stays online.
const LINGER_SECONDS = 300;

const listOf = (convar, fallback) => (GetConvar(convar, '') || fallback).split(/[\s,]+/).filter(Boolean);
// Natives, emit() among them, work only on the game's thread, which setImmediate() returns to.
const log = (text) => setImmediate(() => console.log(`Picket: ${JSON.stringify(text).slice(1, -1)}`));

function tlsOptions() {
  const file = GetConvar('picket_ca_file', '');
  if (!file) return GetConvarInt('picket_tls', 0) ? {} : null;
  const ca = LoadResourceFile(GetCurrentResourceName(), file);
  if (!ca) throw new Error(`picket_ca_file: this resource has no file ${JSON.stringify(file)}`);
  return {ca};
}

const serverName = GetConvar('picket_world', '') || `fivem-${GetConvarInt('netPort', 30120)}`;
const types = [...new Set([...DEFAULT_TYPES, ...listOf('picket_types', '')])];
const link = new Link({
  addresses: listOf('picket_addresses', '127.0.0.1:7420'), token: GetConvar('picket_token', ''),
  secure: tlsOptions(), log,
});
const run = World.newRun();
const buckets = new Map(); // by number: {world, lastUsed}
const respawned = new Set();
const teleported = new Set();
let inbox = [];

const gameSeconds = () => GetGameTimer() / 1000;

function raiseEvents() {
  const events = inbox;
  inbox = [];
  events.forEach((event) => emit(`picket:${event.type}`, event));
}

function useBucket(bucket) {
  if (!buckets.has(bucket)) {
    const onEvent = (event) => inbox.push({...event, bucket}) === 1 && setImmediate(raiseEvents);
    buckets.set(bucket, {world: new World(`${serverName}-${bucket}`, {link, run, types, onEvent, log})});
  }
  return Object.assign(buckets.get(bucket), {lastUsed: gameSeconds()});
}

// Null for a player who is dead, or has no body yet.
function rowOf(player) {
  const ped = GetPlayerPed(player);
  const {state} = Player(player);
  if (!ped || !DoesEntityExist(ped) || GetEntityHealth(ped) <= 0 || state.isDead === true) return null;
  const job = state.job;
  const faction = job && job.name || job;
  const vehicle = GetVehiclePedIsIn(ped, false);
  return [player, typeof faction === 'string' ? faction : null, ...GetEntityCoords(ped), {
    kind: vehicle ? GetVehicleType(vehicle) || 'vehicle' : 'foot',
    label: GetPlayerName(player) || undefined,
    // The game's headings run counter-clockwise.
    heading: (360 - GetEntityHeading(vehicle || ped)) % 360 || undefined,
  }];
}

function report() {
  const time = gameSeconds();
  const newBatch = () => ({time, rows: [], respawned: new Set(), teleported: new Set()});
  const batches = new Map([[0, newBatch()]]);
  for (const player of getPlayers().map(String)) {
    const row = rowOf(player);
    if (!row) continue;
    const bucket = GetPlayerRoutingBucket(player);
    if (!batches.has(bucket)) batches.set(bucket, newBatch());
    const batch = batches.get(bucket);
    batch.rows.push(row);
    if (respawned.has(player)) batch.respawned.add(player);
    if (teleported.has(player)) batch.teleported.add(player);
  }
  respawned.clear();
  teleported.clear();

  link.maintain();
  [...batches.keys()].forEach(useBucket);
  for (const [bucket, {world, lastUsed}] of buckets) {
    if (time - lastUsed > LINGER_SECONDS && !world.hasBusiness) buckets.delete(bucket);
    else world.report(batches.get(bucket) || newBatch());
  }
}

const timer = setInterval(report, Math.max(GetConvarInt('picket_interval_ms', 1000), 20));

exports('setOwner', (zone, owner, bucket, transient) => {
  useBucket(Number(bucket) || 0).world.setOwner(String(zone), owner || null, Boolean(transient));
});
exports('edit', (op, fields, bucket, transient, done) => {
  useBucket(Number(bucket) || 0).world.edit({
    // Lua has no nil inside a table, so a string stands for it.
    op: String(op), fields: JSON.parse(JSON.stringify({...fields}, (_, value) => (value === NIL ? null : value))),
    transient: Boolean(transient), done: done && ((reply) => setImmediate(() => done(reply))),
  });
});
exports('respawned', (player) => void respawned.add(String(player)));
exports('teleported', (player) => void teleported.add(String(player)));

on('onResourceStop', (resource) => {
  if (resource !== GetCurrentResourceName()) return;
  clearInterval(timer);
  link.close();
  // Other resources go on running, and nobody would be left to tell them.
  buckets.forEach(({world}) => world.clearAll('reset'));
  raiseEvents();
});
