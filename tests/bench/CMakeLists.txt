add_executable(bench_geometry geometry.c race.c ../geom/scene.c ../geom/geos_shape.c)
target_link_libraries(bench_geometry PRIVATE picket_geom PkgConfig::geos)

add_executable(bench_bare_write bare_write.c)
