// Chimes for alarms, once switched on. Browsers allow sound only after a click, so it starts off.
import {byId} from './dom.js';

const NOTES_HZ = {alarm: [660, 880], breach: [988, 740, 988, 740], offline: [440, 330]};
const NOTE_SECONDS = 0.16;

function play(audio, notes, start) {
  notes.forEach((frequency, i) => {
    const at = start + i * NOTE_SECONDS;
    const tone = new OscillatorNode(audio, {type: 'triangle', frequency});
    const volume = new GainNode(audio, {gain: 0});
    volume.gain.setValueAtTime(0.3, at).exponentialRampToValueAtTime(0.001, at + 2 * NOTE_SECONDS);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + 2 * NOTE_SECONDS);
  });
}

/** @param {import('./world.js').World} world */
export function startSound(world) {
  let audio = null;
  let endsAt = {};
  // A burst of one kind chimes once, and another kind waits its turn.
  const chime = type => {
    if (!audio || !NOTES_HZ[type] || endsAt[type] > audio.currentTime) return;
    const start = Math.max(audio.currentTime, ...Object.values(endsAt));
    endsAt[type] = start + (NOTES_HZ[type].length + 2) * NOTE_SECONDS;
    play(audio, NOTES_HZ[type], start);
  };
  byId('sound').onclick = ({target}) => {
    if (audio) audio.close();
    audio = audio ? null : new AudioContext();
    endsAt = {};
    target.setAttribute('aria-pressed', audio !== null);
    target.textContent = audio ? 'Sound on' : 'Sound off';
    chime('alarm');
  };
  world.on('event', (event, isNews) => isNews && chime(event.type));
  // Someone who only listens would take a lost stream for peace.
  let wasStreaming = false;
  world.on('link', () => {
    if (wasStreaming && !world.isStreaming) chime('offline');
    wasStreaming = world.isStreaming;
  });
}
