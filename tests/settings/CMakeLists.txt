picket_suite(settings
  SOURCES test_settings.c
  LIBRARIES picket_settings)
