// Signs in, makes the parts of the page, and joins them.
import {Scene} from './canvas/scene.js';
import {View} from './canvas/view.js';
import {startTabs} from './common/tabs.js';
import {AllWorlds} from './data/all_worlds.js';
import {Connection} from './data/connection.js';
import {DeletedZones} from './data/deleted_zones.js';
import {Playback} from './data/playback.js';
import {Recording} from './data/recording.js';
import {World} from './data/world.js';
import {WorldSync} from './data/world_sync.js';
import {ZoneNames} from './data/zone_names.js';
import {Editor} from './edit/editor.js';
import {RelationForm} from './edit/relation_form.js';
import {ZoneEdits} from './edit/zone_edits.js';
import {Navigation} from './navigation.js';
import {signIn} from './sign_in.js';
import {startAlarmList} from './watch/alarm_list.js';
import {startBrowserTitle} from './watch/browser_title.js';
import {startConnectionIndicator} from './watch/connection_indicator.js';
import {EntityCard} from './watch/entity_card.js';
import {startFeed} from './watch/feed.js';
import {Inspector} from './watch/inspector.js';
import {startOverview} from './watch/overview.js';
import {startPlayerSearch} from './watch/player_search.js';
import {startEventNotices} from './watch/recent_event_notices.js';
import {startRelationList} from './watch/relation_list.js';
import {startSound} from './watch/sound.js';
import {startTimeline} from './watch/timeline.js';
import {startWarningBanners} from './watch/warning_banners.js';
import {startWorldMenu} from './watch/world_menu.js';
import {startZoneExport} from './watch/zone_export.js';
import {startZoneList} from './watch/zone_list.js';

/** @typedef {ReturnType<typeof makePage>} Page each part takes from this the others that it uses */

function makePage(hello) {
  const connection = new Connection();
  const allWorlds = new AllWorlds(!hello.owners);
  const world = new World(allWorlds, hello.can);
  const zoneNames = new ZoneNames(world);
  const sync = new WorldSync(world, connection);
  const recording = new Recording(world, !hello.owners);
  const playback = new Playback(world, sync, recording);
  const navigation = new Navigation({world, sync, playback}, () => editor.mayLeave());
  const view = new View();
  const scene = new Scene({world, view, recording, playback});
  const deletedZones = new DeletedZones(world);
  const zoneEdits = new ZoneEdits({world, sync, deletedZones});
  const relationForm = new RelationForm(world, sync);
  const card = new EntityCard({world, view, scene});
  const editor = new Editor({world, view, scene, deletedZones, zoneEdits, relationForm}, () => inspector.closeAll());
  const inspector = new Inspector({world, view, card, editor});
  return {
    connection, allWorlds, world, zoneNames, sync, recording, playback, navigation, view, scene, deletedZones,
    zoneEdits, relationForm, card, editor, inspector,
  };
}

async function main() {
  startTabs();
  const page = makePage(await signIn());
  const {connection, allWorlds, world, view, scene, editor, inspector} = page;
  [startOverview, startWorldMenu, startConnectionIndicator, startWarningBanners, startBrowserTitle, startSound,
    startAlarmList, startEventNotices, startFeed, startPlayerSearch, startZoneList, startZoneExport, startRelationList,
    startTimeline].forEach(start => start(page));
  view.onPick(point => editor.takesPick(point) || inspector.pick(point));
  world.on('loaded', () => world.isLoaded && scene.showAll());
  connection.on('change', () => {
    // The token was withdrawn, or one is needed now: a fresh page forgets what it saw, and asks.
    if ([...connection.faults.values()].some(error => error.code === 'unauthorized')) location.reload();
  });
  allWorlds.start(connection);
  await page.navigation.start();
}

main();
