picket_suite(config
  SOURCES fixture.c test_lint.c test_live_fields.c test_schedule.c test_time_zone.c
    test_validity.c test_zone.c test_zone_file.c
  LIBRARIES picket_config)
