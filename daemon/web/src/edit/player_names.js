// Players' names in a zone's lists of ids. Only what has just been typed is taken for a name, for any player can
// name themselves after an id that is already listed.

export class PlayerNames {
  /** @param {import('../data/world.js').World} world */
  constructor(world) {
    /** `saved` is the ids that the zone has, and `settled` what each list was when it was last left. */
    Object.assign(this, {world, saved: [], settled: {}});
  }

  // An id means itself.
  playersNamed(entry) {
    if (this.saved.includes(entry) || this.world.entities.has(entry)) return [];
    return [...this.world.entities.values()].filter(({label}) => label && label.toLowerCase() === entry.toLowerCase());
  }

  /** @param {string} line @returns {boolean} whether it is one id or name, whatever commas it has */
  isOneEntry(line) {
    return this.saved.includes(line) || this.world.entities.has(line) || this.playersNamed(line).length > 0;
  }

  /** @param {string} list its key @param {string[]} entries @returns {string[]} with ids for the new names */
  settle(list, entries) {
    const old = this.settled[list] || [];
    this.settled[list] = [...new Set(entries.map(entry => {
      const named = old.includes(entry) ? [] : this.playersNamed(entry);
      return named.length === 1 ? named[0].id : entry;
    }))];
    return this.settled[list];
  }

  /** @param {string[]} entries @returns {string[]} a sentence for each name that several players share */
  ambiguities(entries) {
    return entries.map(entry => [entry, this.playersNamed(entry).map(({id}) => id)]).filter(([, ids]) => ids.length > 1)
      .map(([entry, ids]) => `“${entry}” is the name of ${ids.length} players, with the ids ${ids.join(', ')}.`);
  }

  /** @param {string[]} entries @returns {string} who they are, as far as that is known */
  describe(entries) {
    const {entities} = this.world;
    const labels = entries.map(id => (entities.get(id) || {}).label).filter(Boolean);
    const unknown = entries.filter(entry => !this.isOneEntry(entry));
    return [labels.join(' · '), ...this.ambiguities(entries),
      unknown.length && `Not in the game, so taken as ids: ${unknown.join(' · ')}`].filter(Boolean).join('\n');
  }
}
