// The bar under the map that goes back in time, with what is recorded and the alarms marked on it.
import {byId, setText, throttled} from '../common/dom.js';
import {dayOf, timeOfDay} from '../common/format.js';
import {colour, onThemeChange} from '../common/theme.js';
import {lastingToast, toast} from '../common/toast.js';
import {addressOf} from '../navigation.js';

const KEY_STEPS_MS = {
  ArrowLeft: -1000, ArrowDown: -1000, ArrowRight: 1000, ArrowUp: 1000, PageDown: -60000, PageUp: 60000,
};
const SHIFT_FACTOR = 10;
const SPEED_MAX = 100000;

// As a datetime-local input has it.
const localText = ms => new Date(ms - new Date(ms).getTimezoneOffset() * 60000).toISOString().slice(0, 19);

function paintMarks(canvas, [from, to], {stretches, marks}) {
  const {clientWidth: width, clientHeight: height} = canvas;
  Object.assign(canvas, {width: width * devicePixelRatio, height: height * devicePixelRatio});
  const context = canvas.getContext('2d');
  context.scale(devicePixelRatio, devicePixelRatio);
  const xOf = at => (at - from) / (to - from) * width;
  context.fillStyle = colour('edge');
  stretches.forEach(each =>
    context.fillRect(xOf(each.from), height / 2 - 2, Math.max(2, xOf(each.to) - xOf(each.from)), 4));
  // A breach is taller as well as red.
  for (const [type, reach] of [['alarm', 6], ['breach', 10]]) {
    context.fillStyle = colour(type);
    new Set(marks.filter(mark => mark.type === type).map(mark => Math.round(xOf(mark.at))))
      .forEach(x => context.fillRect(Math.min(x, width - 1) - 1, height / 2 - reach, 2, 2 * reach));
  }
}

class Timeline {
  constructor(page) {
    Object.assign(this, page, {span: [0, 1], isDragging: false});
  }

  get end() {
    return this.recording.stretches.reduce((last, {to}) => Math.max(last, to), this.world.at);
  }

  get start() {
    return this.recording.stretches.reduce((first, {from}) => Math.min(first, from), this.at);
  }

  get at() {
    return this.world.isPast ? this.world.at : this.end;
  }

  // The span moves only when the moment leaves it, and never under a hand.
  placeSpan() {
    const {start, end, at, span: [from, to]} = this;
    const length = Math.min(Number(byId('span').value) * 1000, end - start) || 1;
    if (this.isDragging || (to - from === length && from <= at && at <= to && this.world.isPast)) return;
    const first = Math.max(start, Math.min(at - Math.round(length / 2), end - length));
    this.span = [first, first + length];
  }

  show() {
    const {world, playback, recording} = this;
    byId('timeline').hidden = !recording.stretches.length && !world.isPast;
    byId('stage').classList.toggle('past', world.isPast);
    if (byId('timeline').hidden) return;
    this.placeSpan();
    const [min, max] = this.span;
    Object.assign(byId('scrub'), {min, max}, !this.isDragging && {value: this.at});
    byId('scrub').setAttribute('aria-valuetext', world.isPast ? `${dayOf(this.at)}, ${timeOfDay(this.at)}` : 'Now');
    if (document.activeElement !== byId('moment')) byId('moment').value = localText(this.at);
    const isOneDay = dayOf(min) === dayOf(max);
    [min, max].forEach((at, i) =>
      setText(byId('span-ends').children[i], isOneDay ? timeOfDay(at) : localText(at).replace('T', ' ')));
    byId('play').classList.toggle('playing', playback.isPlaying);
    byId('play').ariaLabel = byId('play').title = playback.isPlaying ? 'Pause' : 'Play';
    byId('go-live').setAttribute('aria-pressed', !world.isPast);
    setText(byId('past-note'), world.isPast ? playback.problem || `${dayOf(world.at)}, ${timeOfDay(world.at)}` : '');
    paintMarks(byId('marks'), this.span, recording);
  }

  // Only leaving the present is a step in the browser's history.
  async seek(at) {
    const moment = Math.round(Math.max(this.start, Math.min(at, this.end)));
    if (this.world.isPast) await this.playback.seek(moment);
    else await this.navigation.go(this.world.name, moment);
  }

  async togglePlay() {
    if (this.playback.isPlaying) return this.playback.pause();
    if (!this.world.isPast) await this.seek(this.span[0]);
    return this.world.isPast && this.playback.play();
  }

  async skip(direction) {
    const {world, recording} = this;
    const marks = recording.marks
      .filter(({type, at}) => type !== 'inbound' && Math.sign(at - this.at) === direction && recording.covers(at));
    const mark = marks[direction > 0 ? 0 : marks.length - 1];
    if (!mark) return toast(`No ${direction > 0 ? 'later' : 'earlier'} alarm is recorded.`);
    await this.seek(mark.at);
    this.card.open(mark.entity, mark.zone);
    return this.view.showZone(world.onGround(mark.zone));
  }

  // Browsers offer the clipboard only over HTTPS and on loopback.
  async copyLink() {
    const link = new URL(addressOf(this.world.name, this.at), location.href).href;
    try {
      await navigator.clipboard.writeText(link);
      toast('Copied a link to this moment.');
    } catch (_) {
      lastingToast(link);
    }
  }
}

/** @param {import('../main.js').Page} page */
export function startTimeline(page) {
  const {world, playback, recording, navigation} = page;
  const timeline = new Timeline(page);
  const show = throttled(() => timeline.show(), 50);
  [playback, recording].forEach(source => source.on('change', show));
  world.on('moment', show);
  onThemeChange(show);
  new ResizeObserver(show).observe(byId('marks'));

  const scrub = byId('scrub');
  scrub.oninput = () => timeline.seek(scrub.valueAsNumber);
  scrub.onpointerdown = () => Object.assign(timeline, {isDragging: true});
  ['pointerup', 'pointercancel'].forEach(type =>
    window.addEventListener(type, () => Object.assign(timeline, {isDragging: false})));
  scrub.onkeydown = event => {
    const stepMs = KEY_STEPS_MS[event.key] * (event.shiftKey ? SHIFT_FACTOR : 1);
    if (event.key === ' ') timeline.togglePlay();
    else if (stepMs) timeline.seek(timeline.at + stepMs);
    else return;
    event.preventDefault();
  };
  byId('moment').onchange = ({target}) => target.value && timeline.seek(new Date(target.value).getTime());
  byId('speed').oninput = ({target}) => {
    const speed = Number(target.value.replace(',', '.'));
    target.setCustomValidity(speed > 0 && speed <= SPEED_MAX ? '' : `A number above 0, up to ${SPEED_MAX}`);
    if (target.validity.valid) playback.speed = speed;
  };
  byId('span').onchange = show;
  byId('play').onclick = () => timeline.togglePlay();
  byId('earlier-alarm').onclick = () => timeline.skip(-1);
  byId('later-alarm').onclick = () => timeline.skip(1);
  byId('copy-link').onclick = () => timeline.copyLink();
  byId('go-live').onclick = () => navigation.go(world.name);
}
