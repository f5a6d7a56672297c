picket_suite(recording
  SOURCES test_recording.c test_segment.c
  LIBRARIES picket_recording)
