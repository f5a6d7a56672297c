// Runs a resource as FXServer does, with natives that read the file `scene` and fail off the game's
// thread. usage: fxserver.js RESOURCE CONVARS
'use strict';

const assert = require('assert');
const fs = require('fs');
const path = require('path');
const vm = require('vm');
const {createRequire} = require('module');

const resource = process.argv[2];
const convars = JSON.parse(process.argv[3]);
const tell = (news) => fs.appendFileSync('news', JSON.stringify(news) + '\n');
const exported = {};
const handlers = {};
const start = Date.now();
let scene = {units: [], owners: [], edits: [], skippedMs: 0};
let isOnGameThread = false;

const onGameThread = (work) => () => {
  isOnGameThread = true;
  work();
  isOnGameThread = false;
};

function readScene() {
  const before = scene;
  scene = JSON.parse(fs.readFileSync('scene', 'utf8'));
  for (const {zone, owner, transient} of scene.owners.slice(before.owners.length)) {
    exported.setOwner(zone, owner, undefined, transient);
  }
  for (const {op, fields, transient} of scene.edits.slice(before.edits.length)) {
    exported.edit(op, fields, undefined, transient, (reply) => {
      assert(isOnGameThread);
      tell({reply});
    });
  }
  for (const unit of scene.units) {
    const was = before.units.find(({id}) => id === unit.id) || unit;
    if (was.life !== unit.life) exported.respawned(Number(unit.id));
    if (was.jumps !== unit.jumps) exported.teleported(Number(unit.id));
  }
}

const playerIndex = (player) => scene.units.findIndex(({id}) => id === player);
const unitOf = (ped) => scene.units[ped - 100];
const natives = {
  GetConvar: (name, fallback) => (name in convars ? convars[name] : fallback),
  GetConvarInt: (name, fallback) => (name in convars ? Number(convars[name]) : fallback),
  GetCurrentResourceName: () => 'picket',
  LoadResourceFile: (_, file) => fs.readFileSync(file, 'utf8'),
  GetGameTimer: () => Date.now() - start + scene.skippedMs,
  getPlayers: () => scene.units.map(({id}) => id),
  GetPlayerPed: (player) => 100 + playerIndex(player),
  GetPlayerName: (player) => scene.units[playerIndex(player)].label,
  GetPlayerRoutingBucket: (player) => scene.buckets[player] || 0,
  Player: (player) => ({state: {job: {name: scene.units[playerIndex(player)].faction}, isDead: null}}),
  DoesEntityExist: (ped) => Boolean(unitOf(ped)),
  GetEntityHealth: (ped) => (unitOf(ped).is_alive ? 200 : 0),
  GetEntityCoords: (ped) => unitOf(ped).pos,
  GetEntityHeading: (entity) => (360 - unitOf(entity % 10000).heading) % 360,
  GetVehiclePedIsIn: (ped, isLast) => (unitOf(ped).is_flying && !isLast ? 10000 + ped : 0),
  GetVehicleType: (vehicle) => (vehicle >= 10000 ? 'heli' : null),
  emit: (name, event) => tell({event: {...event, type: name.replace(/^picket:/, '')}}),
  on: (name, handler) => (handlers[name] = handler),
  exports: (name, call) => (exported[name] = call),
};

const context = {
  require: createRequire(path.join(resource, 'dummy.js')),
  Buffer,
  clearInterval,
  console: {log: (log) => tell({log})},
  setImmediate: (work) => setImmediate(onGameThread(work)),
  setInterval: (work, ms) => setInterval(onGameThread(() => {
    readScene();
    work();
    tell({tick: true});
  }), ms),
};
for (const [name, native] of Object.entries(natives)) {
  context[name] = (...values) => {
    assert(isOnGameThread, `${name} was called off the game's thread`);
    return native(...values);
  };
}

const script = /^server_script '(.*)'$/m.exec(fs.readFileSync(path.join(resource, 'fxmanifest.lua'), 'utf8'))[1];
onGameThread(() => vm.runInNewContext(fs.readFileSync(path.join(resource, script), 'utf8'), context, script))();
process.on('SIGTERM', onGameThread(() => {
  handlers.onResourceStop('picket');
  process.exit(0);
}));
