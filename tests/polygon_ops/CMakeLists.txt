picket_suite(polygon_ops
  SOURCES samples.c test_band.c test_crossings.c test_polygon.c test_regions.c
  LIBRARIES picket_polygon_ops picket_codec Threads::Threads)
