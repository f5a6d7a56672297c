// The zones in force, their state, how they differ from the file, and those that can be brought back.
import {describeArming, describeControl} from '../common/describe.js';
import {byId, make, setText, showList, steerByArrows} from '../common/dom.js';
import {amount, joined, listNote, momentOf} from '../common/format.js';
import {row, tags} from '../common/rows.js';
import {formOf} from '../common/shapes.js';
import {swatch} from '../common/theme.js';

const LISTED_MAX = 500;

function detailOf({id, title, owner, spec}, world) {
  const state = world.stateOf(id);
  const anchor = spec.follow && (spec.follow.entity || spec.follow);
  return joined(title !== id && id, owner || 'no owner', spec.enabled === false && 'disabled', describeControl(state),
    describeArming(state, world.scheduleClock),
    anchor && `${world.placements.has(id) ? 'follows' : 'waits for'} ${anchor}`, formOf(spec),
    spec.ring && `band ${amount(spec.ring)}`);
}

function entriesOf({world, deletedZones}) {
  const marksOf = (id, difference) =>
    [difference, (world.edits.get(id) || {}).transient && 'this mission'].filter(Boolean);
  const present = [...world.zones.values()].map(zone => ({
    id: zone.id, title: zone.title, owner: zone.owner, verb: 'Edit', marks: marksOf(zone.id, world.edited.get(zone.id)),
    detail: detailOf(zone, world),
  }));
  const deleted = deletedZones.list().map(({id, title, owner, at, by}) => ({
    id, title, owner, verb: 'Restore', marks: marksOf(id, 'deleted'),
    detail: joined(at && momentOf(at), by && `by ${by}`, world.edited.has(id) && 'still in the zone file'),
  }));
  return [...present, ...deleted];
}

function build({id, title, owner, verb, marks}, {world, view, editor, zoneEdits}) {
  const onclick = () => (verb === 'Edit' ? editor.edit(id) : zoneEdits.restore(id));
  return make('li', {},
    row({lead: swatch(owner), title, trail: tags(marks), detail: '', onclick: () => view.showZone(world.onGround(id))}),
    world.canEdit && make('button.quiet', {onclick, ariaLabel: `${verb} ${title}`}, verb));
}

/** @param {import('../main.js').Page} page */
export function startZoneList(page) {
  const {world, deletedZones} = page;
  const list = byId('zone-list');
  const show = () => {
    setText(byId('zone-count'), `${world.zones.size}`);
    if (byId('zones').hidden) return;
    deletedZones.refresh();
    const words = byId('zone-search').value.toLowerCase().split(/\s+/);
    const entries = entriesOf(page).filter(({title, detail, marks}) => (marks.length || !byId('only-edited').checked) &&
      words.every(word => `${title} ${detail} ${marks}`.toLowerCase().includes(word)));
    const shown = entries.slice(0, LISTED_MAX);
    showList(list, shown, entry => JSON.stringify([world.name, world.canEdit, {...entry, detail: ''}]),
      entry => build(entry, page));
    shown.forEach(({detail}, i) =>
      setText(Object.assign(list.children[i].querySelector('.detail'), {title: detail}), detail));
    setText(byId('no-zones'), listNote(LISTED_MAX, entries.length, 'No zones to show.'));
  };
  world.on('zones states loaded', show);
  deletedZones.on('change', show);
  byId('zones').addEventListener('shown', show);
  byId('zone-search').oninput = byId('only-edited').onchange = show;
  steerByArrows(list);
}
