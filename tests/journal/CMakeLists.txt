picket_suite(journal
  SOURCES fixture.c test_erasing.c test_filter_index.c test_reading.c test_sql.c
  LIBRARIES picket_journal)
