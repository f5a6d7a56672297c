picket_module(fleet
  SOURCES claim.c compression.c edit_merge.c edit_parts.c edit_stamps.c edit_sync.c fleet.c
    fleet_world.c node_state.c own_edits.c peers.c status_report.c takeover.c world_record.c
  LIBRARIES picket_journal picket_util picket_proto picket_engine picket_codec picket_base)
target_link_libraries(picket_fleet PRIVATE PkgConfig::zstd)
if(PICKET_NATS)
  add_subdirectory(nats)
endif()
