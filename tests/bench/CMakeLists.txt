add_executable(bench_geometry geometry.c timing.c ../geom/scene.c ../geom/geos_shape.c)
target_link_libraries(bench_geometry PRIVATE picket_geom PkgConfig::geos)

add_executable(bench_bare_write bare_write.c)
add_executable(bench_bare_loop bare_loop.c)
target_link_libraries(bench_bare_loop PRIVATE Threads::Threads)
