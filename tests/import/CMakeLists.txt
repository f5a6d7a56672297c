picket_suite(import
  SOURCES imported.c test_import_priorities.c test_import_reports.c test_import_scripts.c
    test_import_shapes.c
  LIBRARIES picket_import)
