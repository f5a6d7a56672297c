// Shows the open world at a past moment, and plays on from there. Its topic is `change`.
import {oneAtATime} from '../common/dom.js';
import {EventEmitter} from '../common/event_emitter.js';
import {call, reasonOf} from './api.js';

const TICK_MS = 200;
const TRACK_MS = 60000;
const TRACK_STEP_MS = 4000;

export class Playback extends EventEmitter {
  /**
   * @param {import('./world.js').World} world @param {import('./world_sync.js').WorldSync} sync
   * @param {import('./recording.js').Recording} recording
   */
  constructor(world, sync, recording) {
    super();
    Object.assign(this, {world, sync, recording, speed: 1, timer: 0, problem: '', trackedAt: null});
    /** @type {{at: number, entities: Map<string, import('./world.js').Entity>}[]} for tracks, oldest first */
    this.samples = [];
    this.show = oneAtATime(() => this.load());
    world.on('opened', () => this.stop());
  }

  get isPlaying() {
    return this.timer !== 0;
  }

  /** @param {number} at Unix ms @returns {Promise<void>} once the world shows it */
  seek(at) {
    this.world.setMoment(Math.round(at));
    const shown = this.show();
    shown.then(() => this.loadTracks());
    return shown;
  }

  /** @returns {Promise<void>} once the world shows the present */
  goLive() {
    this.stop();
    this.world.setMoment(null);
    return this.sync.refresh();
  }

  stop() {
    Object.assign(this, {samples: [], problem: ''});
    this.pause();
  }

  pause() {
    clearInterval(this.timer);
    this.timer = 0;
    this.emit('change');
  }

  play() {
    let last = performance.now();
    clearInterval(this.timer);
    this.timer = setInterval(() => {
      const now = performance.now();
      this.advance((now - last) * this.speed);
      last = now;
    }, TICK_MS);
    this.emit('change');
  }

  // Time in which nothing was recorded is skipped.
  advance(ms) {
    const {stretches} = this.recording;
    const at = this.world.at + ms;
    const stretch = stretches.find(({to}) => at <= to);
    const end = stretches.length ? stretches[stretches.length - 1].to : this.world.at;
    if (!stretch && this.recording.isOngoing) {
      this.goLive();
      return;
    }
    if (!stretch) this.pause();
    this.world.setMoment(Math.round(stretch ? Math.max(at, stretch.from) : end));
    this.show();
  }

  async load() {
    const {world} = this;
    const {name, at, generation} = world;
    if (at === null) return;
    let reply;
    try {
      reply = await call('past', {world: name, at, shapes: false});
      const hasOtherZones = reply.recorded && reply.revision !== world.revision;
      if (hasOtherZones) reply = await call('past', {world: name, at, outline: true});
    } catch (error) {
      reply = {problem: `This moment cannot be shown: ${reasonOf(error)}.`};
    }
    if (generation !== world.generation) return;
    if (reply.zones) world.takeZones(reply, reply.revision);
    world.takeStates(reply.recorded ? reply.state.zones : [], false);
    world.takeEntities(reply.recorded ? reply : {entities: [], total: 0});
    this.problem = reply.recorded ? '' : reply.problem || 'Nothing was recorded at this moment.';
    const trackMs = Math.max(TRACK_MS, this.isPlaying ? 10 * TICK_MS * this.speed : 0);
    this.samples = this.samples.filter(sample => sample.at < at && sample.at >= at - trackMs);
    this.addSample(at, world.entities);
    this.emit('change');
  }

  addSample(at, entities) {
    if (this.samples.some(sample => Math.abs(sample.at - at) < TRACK_STEP_MS / 4)) return;
    this.samples = [...this.samples, {at, entities}].sort((a, b) => a.at - b.at);
  }

  // After a jump, reads the minute before. Going forward is far cheaper for the daemon.
  async loadTracks() {
    const {world} = this;
    if (!this.recording.stretches.length) await this.recording.refresh();
    const {name, at: end, generation} = world;
    const isWanted = () => world.at === end && world.generation === generation;
    if (end === null || this.trackedAt === end) return;
    this.trackedAt = end;
    const {from} = this.recording.stretches.find(({to}) => end <= to) || {from: end};
    for (let at = Math.max(from, end - TRACK_MS); at < end && isWanted(); at += TRACK_STEP_MS) {
      const reply = await call('past', {world: name, at, shapes: false}).catch(() => ({}));
      if (!reply.recorded || !isWanted()) continue;
      this.addSample(at, world.entitiesOf(reply.entities));
      this.emit('change');
    }
    this.trackedAt = null;
  }
}
