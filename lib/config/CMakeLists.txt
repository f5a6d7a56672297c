pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET GLOBAL glib-2.0>=2.72)

picket_module(config
  SOURCES caseless_names.c factions.c field.c lint_factions.c lint_geometry.c lint_arming_and_capture.c
    lint_overlap.c lint_schedules.c name_set.c schedule.c
    time_zone.c yaml.c yaml_hints.c zone.c zone_equal.c zone_file.c zone_live_fields.c zone_shape.c
    zone_fields.c zone_to_value.c zone_write.c
  LIBRARIES picket_geom picket_base yaml)
target_link_libraries(picket_config PRIVATE PkgConfig::GLIB)
