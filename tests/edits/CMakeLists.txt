picket_suite(edits
  SOURCES fixture.c test_budget.c test_catch_up.c test_export.c test_managing.c test_missions.c
    test_moving.c
  LIBRARIES picket_engine picket_config picket_codec picket_geom picket_base)
