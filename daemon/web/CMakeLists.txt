# The live map and Leaflet, as C arrays.
find_path(PICKET_LEAFLET leaflet.min.js PATHS /usr/share/javascript/leaflet REQUIRED
          DOC "The folder with leaflet.min.js and leaflet.css (Debian: libjs-leaflet)")
set(files
  icon.svg index.html main.js navigation.js sign_in.js
  canvas/glide.js canvas/moving_zones_and_threats.js canvas/paint_draft.js canvas/paint_entities.js
  canvas/paint_grid.js canvas/paint_labels.js canvas/paint_tracks.js canvas/paint_zones.js
  canvas/scene.js canvas/view.js
  common/confirm.js common/describe.js common/dom.js common/event_emitter.js common/field_labels.js
  common/format.js common/geometry.js common/rows.js common/shapes.js common/tabs.js
  common/theme.js common/toast.js
  data/all_worlds.js data/api.js data/connection.js data/deleted_zones.js data/event_pages.js
  data/event_search.js data/playback.js data/recording.js data/stream.js data/world.js
  data/world_sync.js data/zone_names.js
  edit/anchoring.js edit/conflict.js edit/draft.js edit/draft_check.js edit/drawing_tools.js
  edit/editor.js edit/form_errors.js edit/handles.js edit/lasting_edit.js edit/player_names.js
  edit/relation_form.js edit/sketch.js edit/zone_edits.js edit/zone_form.js
  style/base.css style/editor.css style/overview.css style/panel.css style/phone.css
  style/stage.css style/timeline.css
  watch/alarm_list.js watch/browser_title.js watch/connection_indicator.js watch/entity_card.js
  watch/feed.js watch/inspector.js watch/intruder_list.js watch/overview.js watch/player_search.js
  watch/recent_event_notices.js watch/relation_list.js watch/sound.js watch/timeline.js
  watch/warning_banners.js watch/world_menu.js watch/zone_export.js watch/zone_list.js)
list(TRANSFORM files PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/src/)
list(APPEND files ${PICKET_LEAFLET}/leaflet.min.js ${PICKET_LEAFLET}/leaflet.css)
add_custom_command(
  OUTPUT embedded.c
  COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DROOT=${CMAKE_CURRENT_SOURCE_DIR}/src
          -DOUTPUT=embedded.c -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${files} embed.cmake
  VERBATIM)

picket_module(web
  SOURCES assets.c ${CMAKE_CURRENT_BINARY_DIR}/embedded.c
  LIBRARIES picket_settings picket_base)
