// The stylesheet's colours for the canvas, and a colour and shape for each faction.
import {make} from './dom.js';

// The same slots as `picket draw` uses.
const EXPECTED = [
  ['blue', 'west', 'blufor', 'us'], ['red', 'east', 'opfor', 'ussr'], ['green', 'guer', 'independent', 'fia'],
  ['purple', 'civ', 'civilian'], ['orange'], ['teal', 'cyan'], ['pink'], ['yellow'], ['brown'], ['black'],
];
const SHAPES = ['circle', 'diamond', 'square', 'triangle'];
const NO_FACTION = {tint: 'faction-none', shape: 'circle'};

const scheme = matchMedia('(prefers-color-scheme: dark)');
const style = getComputedStyle(document.documentElement);
const colours = new Map();
const looks = new Map();
const freeSlots = new Set(EXPECTED.keys());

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

const expectedSlot = faction => EXPECTED.findIndex(names => names.includes(faction.toLowerCase()));

/** @param {?string} faction @returns {{tint: string, shape: string}} the same while the page is open */
export function lookOf(faction) {
  if (!faction) return NO_FACTION;
  if (!looks.has(faction)) {
    const slot = freeSlots.has(expectedSlot(faction)) ? expectedSlot(faction) : [...freeSlots][0];
    if (!freeSlots.delete(slot)) return NO_FACTION;
    looks.set(faction, {tint: `faction-${slot}`, shape: SHAPES[slot % SHAPES.length]});
  }
  return looks.get(faction);
}

/** Lets "red" be red, whoever is drawn first. @param {string[]} factions */
export function reserveLooks(factions) {
  [...factions.filter(faction => expectedSlot(faction) >= 0), ...factions].forEach(lookOf);
}

/** @param {?string} faction @returns {HTMLElement} */
export function swatch(faction) {
  const {tint, shape} = lookOf(faction);
  const element = make(`i.swatch.${shape}`);
  element.style.background = `var(--${tint})`;
  return element;
}
