pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET GLOBAL sqlite3)
picket_module(journal
  SOURCES data_dir.c event_block.c event_head.c event_page.c event_anonymise.c feed.c event_filter.c
    event_filter_index.c forget.c journal.c journal_commit.c journal_cursors.c journal_db.c journal_file.c
    journal_gaps.c journal_gather.c journal_load.c journal_reader.c journal_space.c journal_writer.c
    named_cursor.c outage.c read_job.c prune_schedule.c scrub_vfs.c sql.c step_clock.c time_index.c wal_buffer.c
  LIBRARIES picket_util picket_proto picket_recording picket_engine picket_codec picket_base
    PkgConfig::sqlite PkgConfig::uv PkgConfig::GLIB)
