picket_suite(base
  SOURCES test_map.c test_text.c
  LIBRARIES picket_base)
