// Turns what was typed into a query for events. Every word must match. A whole name matches only
// itself, so that "outpost_1" does not find "outpost_12", nor "#8" the entity 80.

const NAME_WORDS_MAX = 8;
const NAME_FIELDS = ['world', 'zone', 'name', 'owner', 'entity', 'label', 'faction', 'kind', 'type'];

const folded = text => text.toLowerCase().trim().split(/\s+/).join(' ');

/** @returns {Map<string, string[]>} each name that the page knows, with the ids of the zones that have it */
function knownNames(world, zoneNames) {
  const others = [...world.allWorlds.byName.keys(), ...world.factions(),
    ...world.allWorlds.alarms().flatMap(({zone, title}) => [zone, title]),
    ...[...world.entities.values()].flatMap(({id, label}) => [id, label])];
  const names = new Map(others.filter(Boolean).map(name => [folded(name), []]));
  for (const {id, title} of (world.name === null ? zoneNames.known : world.zones).values()) {
    new Set([id, title].map(folded)).forEach(name => names.set(name, [...(names.get(name) || []), id]));
  }
  return names;
}

// Joins the words that make up a known name, longest first.
function termsOf(text, names) {
  const words = (text.match(/["“][^"”]+["”]|\S+/g) || []).map(folded);
  const terms = [];
  while (words.length) {
    let count = Math.min(words.length, NAME_WORDS_MAX);
    while (count > 1 && !names.has(words.slice(0, count).join(' '))) count--;
    const typed = words.splice(0, count).join(' ');
    const name = names.has(typed) ? typed : typed.replace(/^#(?=\d+$)|^["“]|["”]$/g, '');
    terms.push({name, isWhole: names.has(typed) || /^#\d+$|^["“].+["”]$/.test(typed), zones: names.get(name) || []});
  }
  return terms;
}

/**
 * @param {string} text @param {import('./world.js').World} world
 * @param {import('./zone_names.js').ZoneNames} zoneNames
 * @returns {{fields: object, accepts: (event: object) => boolean}} for `events`, and a test of what it returns
 */
export function searchFor(text, world, zoneNames) {
  const terms = termsOf(text, knownNames(world, zoneNames));
  // A zone goes by its id, for events of presence do not carry its name.
  const ofZones = terms.filter(term => term.zones.length);
  const has = (event, name) => NAME_FIELDS.some(field => event[field] && folded(event[field]) === name);
  return {
    fields: {
      search: terms.filter(term => !term.zones.length).map(term => term.name).join(' '),
      zones: ofZones.flatMap(term => term.zones),
    },
    accepts: event => terms.every(({name, isWhole, zones}) =>
      (zones.length ? event.zone : !isWhole || has(event, name))),
  };
}
