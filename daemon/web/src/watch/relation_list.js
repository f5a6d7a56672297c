// Who is whose enemy, and which of those relations are edits.
import {byId, make, setText, showList, steerByArrows} from '../common/dom.js';
import {byName, listNote} from '../common/format.js';
import {row, tags} from '../common/rows.js';
import {swatch} from '../common/theme.js';

const LISTED_MAX = 500;
const LISTS = {enemies: 'enemy', friends: 'friendly', neutrals: 'neutral'};
const WORDS = {enemy: 'Enemy', friendly: 'Friend', neutral: 'Neutral'};

function entriesOf({relations, relationEdits}) {
  const edits = new Map(relationEdits.map(edit => [JSON.stringify([edit.owner, edit.faction]), edit]));
  const entry = (owner, faction, relation) => {
    const edit = edits.get(JSON.stringify([owner, faction]));
    const marks = [edit && 'edited', edit && edit.transient && 'this mission'].filter(Boolean);
    return {owner, faction, relation, marks};
  };
  return Object.entries(relations).sort(([a], [b]) => byName(a, b)).flatMap(([owner, lists]) => [
    ...Object.keys(LISTS).flatMap(list => (lists[list] || []).map(faction => entry(owner, faction, LISTS[list]))),
    ...(lists.others ? [entry(owner, '', lists.others)] : []),
  ]);
}

function build({owner, faction, relation, marks}, {world, relationForm}) {
  const title = owner === '*' ? 'Every owner' : owner;
  const onclick = () => world.canEdit && relationForm.open({owner, faction, relation});
  const detail = `${WORDS[relation]}: ${faction || 'all others'}`;
  return make('li', {}, row({lead: swatch(owner === '*' ? null : owner), title, trail: tags(marks), detail, onclick}),
    world.canEdit && marks.length > 0 && make('button.quiet',
      {onclick: () => relationForm.revert(owner, faction), ariaLabel: `Revert ${title}, ${detail}`}, 'Revert'));
}

/** @param {import('../main.js').Page} page */
export function startRelationList(page) {
  const {world, relationForm} = page;
  const show = () => {
    const words = byId('relation-search').value.toLowerCase().split(/\s+/);
    const entries = entriesOf(world).filter(({owner, faction, relation}) =>
      words.every(word => `${owner} ${faction} ${relation}`.toLowerCase().includes(word)));
    showList(byId('relation-list'), entries.slice(0, LISTED_MAX),
      entry => JSON.stringify([world.name, world.canEdit, entry]), entry => build(entry, page));
    setText(byId('no-relations'),
      listNote(LISTED_MAX, entries.length, 'No relations to show. Only an owner’s enemies raise alarms.'));
    byId('add-relation').hidden = !world.canEdit;
  };
  world.on('zones loaded', show);
  byId('relation-search').oninput = show;
  byId('add-relation').onclick = () => relationForm.open();
  steerByArrows(byId('relation-list'));
}
