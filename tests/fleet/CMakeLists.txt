picket_suite(fleet
  SOURCES cluster.c network.c test_edits.c test_failover.c test_merging.c test_random.c
    test_record.c test_takeover.c
  LIBRARIES picket_fleet picket_engine picket_config picket_geom picket_util picket_codec
    picket_base)
