picket_module(cli
  SOURCES alarm_diff.c command.c command_list.c data_option.c demo_daemon.c dispatch.c
    event_printer.c fleet_status.c help.c history_from_daemon.c history_output.c history_from_recording.c
    history_spans.c history_totals.c local_replay.c ongoing_events.c playback.c print.c
    recording_export.c remote.c
    remote_edit.c remote_token.c replay_hints.c replay_send.c sim_players.c sim_route.c sim_run.c status_hints.c
    subscribe_loop.c time_arg.c world_guard.c commands/backup.c commands/check.c commands/clients.c
    commands/completion.c commands/demo.c commands/draw.c commands/explain.c commands/export.c
    commands/forget.c commands/health.c commands/history.c commands/import.c commands/locate.c
    commands/manual.c commands/recording.c commands/relation.c commands/reload.c commands/replay.c
    commands/serve.c commands/shape.c commands/simulate.c commands/status.c commands/token.c
    commands/watch.c commands/webhook.c commands/zone.c
    shape/compare.c shape/edit.c shape/info.c shape/result_zones.c shape/session.c
  LIBRARIES picket_app picket_fleet picket_webhooks picket_net picket_ops picket_recorder
    picket_journal picket_settings picket_util picket_client picket_proto picket_recording
    picket_import picket_svg picket_polygon_ops picket_engine picket_config picket_geom
    picket_codec picket_base PkgConfig::GLIB)
if(PICKET_NATS)
  target_sources(picket_cli PRIVATE fleet_watch.c)
  target_link_libraries(picket_cli PUBLIC picket_fleet_nats)
else()
  target_sources(picket_cli PRIVATE fleet_watch_absent.c)
endif()
if(WIN32)
  target_sources(picket_cli PRIVATE commands/service_windows.c)
endif()

# The sample zone file as the bytes of a C array, for `picket demo`.
set(sample ${PROJECT_SOURCE_DIR}/conf/zones.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sample})
file(READ ${sample} digits HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
file(CONFIGURE OUTPUT sample_zones.inc CONTENT "${bytes}\n")
target_include_directories(picket_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
