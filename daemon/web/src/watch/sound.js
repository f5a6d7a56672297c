// Chimes for the alarms of every world, once switched on. Browsers allow sound only after a click, so it starts off.
import {byId} from '../common/dom.js';

const NOTES_HZ = {
  inbound: [587], alarm: [660, 880], escalate: [660, 880, 1047], breach: [988, 740, 988, 740], offline: [440, 330],
};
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

/** @param {import('../main.js').Page} page */
export function startSound({allWorlds, connection}) {
  let audio = null;
  let endsAt = {};
  // A burst of one kind chimes once, and another kind waits its turn.
  const chime = type => {
    if (!audio || !NOTES_HZ[type] || endsAt[type] > audio.currentTime) return;
    const start = Math.max(audio.currentTime, ...Object.values(endsAt));
    endsAt[type] = start + (NOTES_HZ[type].length + 2) * NOTE_SECONDS;
    play(audio, NOTES_HZ[type], start);
  };
  byId('sound').onclick = () => {
    if (audio) audio.close();
    audio = audio ? null : new AudioContext();
    endsAt = {};
    byId('sound').setAttribute('aria-pressed', audio !== null);
    byId('sound').querySelector('span').textContent = audio ? 'Sound on' : 'Sound off';
    chime('alarm');
  };
  allWorlds.on('event', event => chime(event.type));
  // Someone who only listens would take a lost stream for peace.
  let wasStreaming = false;
  connection.on('change', () => {
    if (wasStreaming && !connection.isStreaming) chime('offline');
    wasStreaming = connection.isStreaming;
  });
}
