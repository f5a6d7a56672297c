// Signs in, finds the world, and joins the parts of the page to it.
import {startAlarmList} from './alarm_list.js';
import {chooseWorld, startChooser} from './chooser.js';
import {Editor} from './editor.js';
import {startFeed} from './feed.js';
import {Inspector} from './inspector.js';
import {Scene} from './scene.js';
import {signIn} from './sign_in.js';
import {startSound} from './sound.js';
import {showStatus} from './status.js';
import {Sync} from './sync.js';
import {startTabs} from './tabs.js';
import {View} from './view.js';
import {World} from './world.js';
import {startZoneList} from './zone_list.js';

async function main() {
  startTabs();
  const rights = await signIn();
  const world = new World(await chooseWorld(), rights);
  const view = new View();
  const scene = new Scene(world, view);
  const sync = new Sync(world);
  const inspector = new Inspector(world, view, id => editor.edit(id));
  const editor = new Editor({world, view, scene, sync}, () => inspector.close());

  view.onPick(point => editor.takesPick(point) || inspector.open(point));
  startFeed(world, ({zone, pos}) => {
    if (world.zones.has(zone)) view.showZone(world.zones.get(zone));
    if (!pos) return;
    view.reveal(world.ground(pos));
    inspector.open(view.rounded(world.ground(pos)));
  });
  startZoneList(world, view, id => editor.edit(id));
  startAlarmList(world, view);
  startChooser(world);
  startSound(world);
  world.on('link', () => {
    // The token was withdrawn, or one is needed now: a fresh page forgets what it saw, and asks.
    if ([...world.faults.values()].some(error => error.code === 'unauthorized')) location.reload();
    showStatus(world);
  });

  await sync.start();
  scene.showAll();
}

main();
