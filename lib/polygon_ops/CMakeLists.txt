picket_module(polygon_ops
  SOURCES band_outline.c region.c zone_distance.c
  LIBRARIES picket_config picket_geom picket_base)
if(PICKET_GEOS)
  pkg_check_modules(geos REQUIRED IMPORTED_TARGET GLOBAL geos>=3.11)
  target_sources(picket_polygon_ops PRIVATE
    geos.c region_geos.c region_grow.c toolkit.c winding_fill.c)
  target_link_libraries(picket_polygon_ops PUBLIC PkgConfig::geos)
else()
  target_sources(picket_polygon_ops PRIVATE region_absent.c)
endif()
