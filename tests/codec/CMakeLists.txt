picket_suite(codec
  SOURCES test_decimal.c test_json.c
  LIBRARIES picket_codec)
