pkg_check_modules(geos REQUIRED IMPORTED_TARGET GLOBAL geos>=3.11)
picket_module(shape picket_config picket_geom PkgConfig::geos)
