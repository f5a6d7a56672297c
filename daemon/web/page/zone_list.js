// The zones in force, how they differ from the file, and all of them as a zone file.
import {call, explain} from './api.js';
import {byId, make, setText, showList, steerByArrows} from './dom.js';
import {amount, joined} from './format.js';
import {row} from './rows.js';
import {formOf} from './shapes.js';
import {swatch} from './theme.js';
import {lastingToast, toast} from './toast.js';

const LISTED_MAX = 500;

function entriesOf(world) {
  const present = [...world.zones.values()].map(({id, title, owner, spec}) => ({
    id, title, owner, difference: world.edited.get(id),
    detail: joined(title !== id && id, owner || 'no owner', formOf(spec),
      spec.ring && `band ${amount(spec.ring)}`, spec.enabled === false && 'disabled'),
  }));
  const deleted = [...world.edited].filter(([, difference]) => difference === 'deleted')
    .map(([id, difference]) => ({id, title: id, difference, detail: 'Only in the zone file'}));
  return [...present, ...deleted];
}

function build({id, title, owner, difference, detail}, world, view, edit) {
  const onclick = () => world.zones.has(id) && view.showZone(world.zones.get(id));
  const trail = make(difference ? 'span.tag' : 'span', {}, difference);
  const verb = difference === 'deleted' ? 'Restore' : 'Edit';
  return make('li', {}, row({lead: swatch(owner), title, trail, detail, onclick}),
    world.canEdit && make('button.quiet', {onclick: () => edit(id), ariaLabel: `${verb} ${title}`}, verb));
}

function save(text, world) {
  const href = URL.createObjectURL(new Blob([text], {type: 'application/yaml'}));
  make('a', {href, download: `${world.name}-zones.yaml`}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// Browsers offer the clipboard only over HTTPS and on loopback.
async function copy(text, world) {
  try {
    await navigator.clipboard.writeText(text);
    toast('Copied the zones as a zone file.');
  } catch (_) {
    save(text, world);
    lastingToast('The browser does not allow copying here, so the file was downloaded.');
  }
}

/**
 * @param {import('./world.js').World} world @param {import('./view.js').View} view
 * @param {(id: string) => void} edit
 */
export function startZoneList(world, view, edit) {
  const show = () => {
    const wanted = byId('zone-search').value.trim().toLowerCase();
    const entries = entriesOf(world).filter(entry => (entry.difference || !byId('only-edited').checked) &&
      `${entry.title} ${entry.detail}`.toLowerCase().includes(wanted));
    showList(byId('zone-list'), entries.slice(0, LISTED_MAX), JSON.stringify,
      entry => build(entry, world, view, edit));
    setText(byId('zone-count'), joined(`${world.zones.size}`, world.edited.size && `${world.edited.size} edited`));
    setText(byId('no-zones'),
      entries.length ? `The first ${LISTED_MAX} of ${entries.length}. Search for others.` : 'No zones to show.');
    byId('no-zones').hidden = entries.length > 0 && entries.length <= LISTED_MAX;
  };
  world.on('zones', show);
  byId('zone-search').oninput = byId('only-edited').onchange = show;
  steerByArrows(byId('zone-list'));

  const exporting = use => () => call('zones.export', {world: world.name})
    .then(({text}) => use(text, world), error => lastingToast(`No zone file: ${explain(error)}.`));
  byId('copy').onclick = exporting(copy);
  byId('download').onclick = exporting(save);
}
