picket_suite(geom picket_geom PkgConfig::geos)

# On Arm the suite above runs the NEON kernel. Elsewhere its comparisons run under emulation.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  find_program(ARM_COMPILER aarch64-linux-gnu-gcc REQUIRED)
  find_program(ARM_EMULATOR qemu-aarch64 REQUIRED)
  set(geom ${PROJECT_SOURCE_DIR}/lib/geom)
  file(GLOB sources CONFIGURE_DEPENDS cross/main.c compare_*.c scene.c ${geom}/kernel*.c)
  list(APPEND sources ${geom}/box_tree.c ${geom}/distance.c ${geom}/edges.c ${geom}/hilbert.c
       ${geom}/index.c ${geom}/outline.c ${PROJECT_SOURCE_DIR}/lib/base/memory.c)
  file(GLOB headers CONFIGURE_DEPENDS *.h ${geom}/*.h)
  get_directory_property(options COMPILE_OPTIONS)
  list(FILTER options EXCLUDE REGEX sanitize)
  add_custom_command(
    OUTPUT test_geom_neon
    COMMAND ${ARM_COMPILER} -static -O2 -std=gnu17 -D_GNU_SOURCE ${options} -I${PROJECT_SOURCE_DIR}
            ${sources} -lm -o test_geom_neon
    DEPENDS ${sources} ${headers})
  add_custom_target(geom_neon ALL DEPENDS test_geom_neon)
  add_test(NAME geom_neon COMMAND ${ARM_EMULATOR} test_geom_neon)
endif()
