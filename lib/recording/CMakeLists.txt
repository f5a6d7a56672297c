pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)

picket_module(recording
  SOURCES batch_delta.c csv.c csv_records.c entry_line.c input.c json_lines.c ocap.c recording.c
    segment.c segment_anonymise.c value_anonymise.c yaml_pack.c
  LIBRARIES picket_engine picket_config picket_codec picket_base z csv)
target_link_libraries(picket_recording PRIVATE PkgConfig::GLIB PkgConfig::zstd)
