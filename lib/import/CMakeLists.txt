picket_module(import
  SOURCES arma3.c build_zones.c dayz.c enfusion.c export.c fivem.c fivem_calls.c fivem_shapes.c
    fivem_tables.c geojson.c import.c importer.c lua_eval.c lua_expression.c lua_lexer.c
    lua_library.c lua_parser.c lua_value.c luanti.c priorities.c properties.c pvez.c reforger.c
    scanner.c script_set.c sqm.c unique_ids.c worldguard.c
  LIBRARIES picket_polygon_ops picket_config picket_geom picket_codec picket_base)
if(PICKET_GEOS)
  target_sources(picket_import PRIVATE outlines.c)
else()
  target_sources(picket_import PRIVATE outlines_absent.c)
endif()
