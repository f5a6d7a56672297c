// What the editor's form calls each key of a zone.
import {FORMS} from './shapes.js';

const LABELS = {
  ring: 'Band width', warn: 'Warn ahead', allow: 'Guests', deny: 'Always enemies', kinds: 'Only kinds',
  ignore_kinds: 'Ignored kinds', follow: 'Following', ...Object.fromEntries(FORMS.map(form => [form, 'Shape'])),
};

/** @param {string} key as in the zone file @returns {string} */
export const labelOfField = key => LABELS[key] || key[0].toUpperCase() + key.slice(1);
