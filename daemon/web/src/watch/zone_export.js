// The zones and relations as a zone file, to copy or download. What lasts only for this mission is left out.
import {byId, make} from '../common/dom.js';
import {counted} from '../common/format.js';
import {lastingToast, toast} from '../common/toast.js';
import {call, reasonOf} from '../data/api.js';

function save(text, world) {
  const href = URL.createObjectURL(new Blob([text], {type: 'application/yaml'}));
  make('a', {href, download: `${world.name}-zones.yaml`}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  return 'Downloaded the zones as a zone file.';
}

// Browsers offer the clipboard only over HTTPS and on loopback.
async function copy(text, world) {
  try {
    await navigator.clipboard.writeText(text);
    return 'Copied the zones as a zone file.';
  } catch (_) {
    return `The browser does not allow copying here. ${save(text, world)}`;
  }
}

async function exportZones(world, use) {
  try {
    const {text} = await call('zones.export', {world: world.name, lasting: true});
    const done = await use(text, world);
    const leftOut = [...world.edits.values(), ...world.relationEdits].filter(edits => edits.transient).length;
    if (leftOut) lastingToast(`${done} It leaves out ${counted(leftOut, 'edit')} made only for this mission.`);
    else toast(done);
  } catch (error) {
    lastingToast(`No zone file: ${reasonOf(error)}.`);
  }
}

/** @param {import('../main.js').Page} page */
export function startZoneExport({world}) {
  byId('copy').onclick = () => exportZones(world, copy);
  byId('download').onclick = () => exportZones(world, save);
  world.on('moment', () => Object.assign(byId('export'), {hidden: world.isPast}));
}
