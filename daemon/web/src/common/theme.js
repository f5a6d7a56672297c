// The stylesheet's colours for the canvas, and a colour and shape for each faction.
import {make} from './dom.js';

// The names that have the same colours in `picket draw`.
const EXPECTED = [
  ['blue', 'west', 'blufor', 'us'], ['red', 'east', 'opfor', 'ussr'], ['green', 'guer', 'independent', 'fia'],
  ['purple', 'civ', 'civilian'], ['orange'], ['teal', 'cyan'], ['pink'], ['yellow'], ['brown'], ['black'],
];
// The stylesheet's --faction-N. It has no factor in common with the number of shapes, so every pairing occurs.
const TINT_COUNT = 13;
const SHAPES = ['circle', 'diamond', 'square', 'triangle', 'wedge'];
const LOOKS_KEPT_MAX = 10000;
const NO_FACTION = {tint: 'faction-none', shape: 'circle'};

const scheme = matchMedia('(prefers-color-scheme: dark)');
const style = getComputedStyle(document.documentElement);
const colours = new Map();
const looks = new Map();

scheme.addEventListener('change', () => colours.clear());

/** @param {() => void} listener */
export const onThemeChange = listener => scheme.addEventListener('change', listener);

/** @param {string} name of a CSS variable, without its dashes @returns {string} */
export function colour(name) {
  if (!colours.has(name)) colours.set(name, style.getPropertyValue(`--${name}`).trim());
  return colours.get(name);
}

/** @param {number} weight @param {number} pixels @returns {string} */
export const font = (weight, pixels) => `${weight} ${pixels}px ${style.fontFamily}`;

// FNV-1a, but the last character is only added, so that "team1" and "team2" never look alike.
function numberOf(faction) {
  const expected = EXPECTED.findIndex(names => names.includes(faction.toLowerCase()));
  if (expected >= 0) return expected;
  const codes = [...faction].map(character => character.codePointAt(0));
  const last = codes.pop();
  return codes.reduce((hash, code) => Math.imul(hash ^ code, 0x01000193) >>> 0, 0x811c9dc5) + last;
}

/** @param {?string} faction @returns {{tint: string, shape: string}} by its name alone, so the same in every tab */
export function lookOf(faction) {
  if (!faction) return NO_FACTION;
  if (!looks.has(faction)) {
    if (looks.size >= LOOKS_KEPT_MAX) looks.clear();
    const number = numberOf(faction);
    looks.set(faction, {tint: `faction-${number % TINT_COUNT}`, shape: SHAPES[number % SHAPES.length]});
  }
  return looks.get(faction);
}

/** @param {?string} faction @returns {HTMLElement} */
export function swatch(faction) {
  const {tint, shape} = lookOf(faction);
  const element = make(`i.swatch.${shape}`);
  element.style.background = `var(--${tint})`;
  return element;
}
