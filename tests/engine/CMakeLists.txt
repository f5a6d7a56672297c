picket_suite(engine
  SOURCES event_model.c log.c reference_edits.c zone_spec.c reference.c reference_alarms.c reference_presence.c
    test_pause.c test_snapshot.c test_explain.c
    engine_harness.c scene.c test_cases.c test_limits.c
    test_property.c test_reference.c test_shortcuts.c test_transfer.c
  LIBRARIES picket_proto picket_engine picket_codec)
