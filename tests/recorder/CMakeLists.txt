picket_suite(recorder
  SOURCES test_recorder.c
  LIBRARIES picket_recorder picket_recording picket_proto picket_engine picket_config picket_codec)
