picket_suite(proto
  SOURCES test_event.c test_json_fast_path.c test_positions.c test_rows.c test_unpack.c
  LIBRARIES picket_proto picket_engine picket_codec)
