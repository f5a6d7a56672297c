target_sources(picket_engine PRIVATE
  changes.c format1.c migrate.c records.c restore.c state_read.c state_write.c)
