picket_module(engine
  SOURCES alarm.c arming.c position_batch.c batch_step.c capture.c engine.c entity.c world_transfer.c measure_entities.c
    event.c explain.c faction_counts.c follow.c follower_index.c follower_levels.c inbound_warnings.c inbound_repeat_waits.c
    intern.c presence_level.c position_queries.c path.c follower_placement.c entity_limits.c premeasure_distances.c presence.c
    query.c recheck_after_edit.c refused_input_log.c match_rows.c zone_state_update.c step_stages.c step.c timers.c entity_verdict.c
    who_counts.c world.c zone_state.c
  LIBRARIES picket_config picket_geom picket_codec picket_base unistring)
target_compile_options(picket_engine PRIVATE -fno-tree-slp-vectorize) # as in geom

# Parts of the same library: they share internal.h.
add_subdirectory(edits)
add_subdirectory(state)
