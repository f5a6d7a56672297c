picket_suite(geom
  SOURCES compare_index.c compare_outline.c geos_shape.c scene.c test_against_geos.c test_index.c
    test_kernels.c test_outline.c test_round.c
  LIBRARIES picket_geom PkgConfig::geos)

# On Arm the suite above runs the NEON kernel. Elsewhere its comparisons run under emulation.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  find_program(ARM_COMPILER aarch64-linux-gnu-gcc REQUIRED)
  find_program(ARM_EMULATOR qemu-aarch64 REQUIRED)
  set(geom ${PROJECT_SOURCE_DIR}/lib/geom)
  set(sources cross/main.c compare_index.c compare_outline.c scene.c)
  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  list(APPEND sources ${geom}/kernel.c ${geom}/kernel_avx2.c ${geom}/kernel_avx512.c
       ${geom}/kernel_neon.c ${geom}/kernel_scalar.c)
  list(APPEND sources ${geom}/box_tree.c ${geom}/curved_edge_bounds.c ${geom}/hilbert.c ${geom}/index.c
       ${geom}/kernel_edges.c ${geom}/outline_distance.c ${geom}/outline_prepare.c
       ${PROJECT_SOURCE_DIR}/lib/base/memory.c)
  get_directory_property(options COMPILE_OPTIONS)
  list(FILTER options EXCLUDE REGEX sanitize)
  add_custom_command(
    OUTPUT test_geom_neon
    COMMAND ${ARM_COMPILER} -static -O2 -std=gnu17 -D_GNU_SOURCE ${options} -I${PROJECT_SOURCE_DIR}
            ${sources} -lm -o test_geom_neon
    # These two are rebuilt whenever a header that the sources include has changed.
    DEPENDS ${sources} picket_geom test_geom)
  add_custom_target(geom_neon ALL DEPENDS test_geom_neon)
  add_test(NAME geom_neon COMMAND ${ARM_EMULATOR} test_geom_neon)
endif()
