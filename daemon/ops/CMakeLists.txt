picket_module(ops
  SOURCES
    # Serving a call
    access.c call.c client_list.c dispatch.c issued_tokens.c op_context.c op_table.c secret_digest.c
    sliced_read.c sliced_reload.c step_slices.c refused_worlds.c newest_event_seqs.c
    # Their parts
    outline_job.c pack_zone_states.c recording_job.c word_search.c prepare_shapes_job.c zones_reply_job.c
    forget_filters.c forget_remains.c owner_keys.c zone_document.c
    # The ops
    clients.c edits.c entities.c events.c explain.c find_entities.c forget.c hello_and_ping.c locate.c map_digest.c past_moment.c
    positions.c recording.c reload.c state.c tokens.c webhooks.c zone_check.c list_zones.c
    zones_export.c
  LIBRARIES picket_recorder picket_web picket_journal picket_settings picket_util picket_proto
    picket_recording picket_polygon_ops picket_engine picket_geom picket_config picket_codec picket_base
    PkgConfig::GLIB)
