cmake_minimum_required(VERSION 3.20)
project(picket VERSION 0.2.0 LANGUAGES C)

option(PICKET_TESTS "Build the Check suites" OFF)
option(PICKET_BENCH "Build the benchmarks, which need no test library" OFF)
option(PICKET_FUZZ "Build the fuzz targets with libFuzzer, which needs Clang" OFF)
option(PICKET_WERROR "Treat warnings as errors" OFF)
# Parts that can be left out. A setting or command that needs a missing one says so.
string(COMPARE EQUAL "${CMAKE_SYSTEM_NAME}" Linux is_linux)
option(PICKET_NATS "The fleet, by libnats" ${is_linux})
option(PICKET_SYSTEMD "Readiness, the watchdog and socket activation, by libsystemd" ${is_linux})
option(PICKET_TLS "TLS on the daemon's ports, by GnuTLS" ${is_linux})
option(PICKET_GEOS "Repairing, joining and growing polygons, and drawing bands, by GEOS" ON)
set(PICKET_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Assertions guard our own invariants, and stay on in releases.
string(REPLACE "-DNDEBUG" "" CMAKE_C_FLAGS_RELWITHDEBINFO "${CMAKE_C_FLAGS_RELWITHDEBINFO}")

# Without -ffp-contract=off, fused arithmetic would decide boundaries differently on each processor.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wformat=2
                    -Wstrict-prototypes -Wmissing-prototypes -Wvla)
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/lib/include)
if(WIN32)
  # GCC assumes a stack aligned for AVX, which Windows does not give it. It also checks formats as
  # Microsoft's, though mingw-w64's printf is the standard one.
  set(options -include${PROJECT_SOURCE_DIR}/lib/base/windows/posix.h
              -Wa$<COMMA>-muse-unaligned-vector-move -Wno-format -Wno-format-security -Wno-format-nonliteral)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:${options}>")
  include_directories(SYSTEM ${CMAKE_PREFIX_PATH}/include ${PROJECT_SOURCE_DIR}/lib/base/windows)
  link_directories(${CMAKE_PREFIX_PATH}/lib)
  add_compile_definitions(YAML_DECLARE_STATIC)
  add_link_options(-static)
endif()
if(PICKET_WERROR)
  add_compile_options(-Werror)
endif()
if(PICKET_SANITIZE)
  add_compile_options(-fsanitize=${PICKET_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${PICKET_SANITIZE})
endif()
if(PICKET_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
# A batch of a quiet world runs through many small functions on a cold cache. Clang would need a
# linker of its own for this.
if(is_linux AND CMAKE_C_COMPILER_ID STREQUAL GNU AND NOT PICKET_SANITIZE)
  option(CMAKE_INTERPROCEDURAL_OPTIMIZATION "Optimise at link time" ON)
endif()

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# picket_module(NAME SOURCES FILE... LIBRARIES TARGET...): this folder as the static library
# picket_NAME. It may include the headers of those libraries alone; tests/layers checks that.
function(picket_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "SOURCES;LIBRARIES")
  add_library(picket_${name} STATIC ${module_SOURCES})
  target_link_libraries(picket_${name} PUBLIC ${module_LIBRARIES})
endfunction()

add_subdirectory(lib)
add_subdirectory(proto)
add_subdirectory(daemon)
if(PICKET_TESTS)
  enable_testing()
  add_subdirectory(tests)
elseif(PICKET_FUZZ)
  add_subdirectory(tests/fuzz)
elseif(PICKET_BENCH)
  add_subdirectory(tests/bench)
endif()
