picket_module(fleet
  SOURCES pending_captures.c claim.c status_report.c edit_sync.c fleet.c node_state.c fleet_world.c peers.c
    takeover.c world_record.c
  LIBRARIES picket_journal picket_util picket_proto picket_engine picket_codec picket_base)
if(PICKET_NATS)
  add_subdirectory(nats)
endif()
