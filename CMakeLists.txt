cmake_minimum_required(VERSION 3.20)
project(picket VERSION 0.1.0 LANGUAGES C)

option(PICKET_TESTS "Build the Check suites" OFF)
option(PICKET_BENCH "Build the benchmarks, which need no test library" OFF)
option(PICKET_WERROR "Treat warnings as errors" OFF)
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
if(PICKET_WERROR)
  add_compile_options(-Werror)
endif()
if(PICKET_SANITIZE)
  add_compile_options(-fsanitize=${PICKET_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${PICKET_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# picket_module(NAME LIBRARY...): the C files of this folder as the static library picket_NAME.
function(picket_module name)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_library(picket_${name} STATIC ${sources})
  target_link_libraries(picket_${name} PUBLIC ${ARGN})
  set_property(GLOBAL APPEND PROPERTY picket_modules picket_${name})
endfunction()

# Adds each folder below this one that has a CMakeLists.txt.
function(picket_add_folders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list ${lists})
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

add_subdirectory(lib)
add_subdirectory(proto)
add_subdirectory(daemon)
if(PICKET_TESTS)
  enable_testing()
  add_subdirectory(tests)
elseif(PICKET_BENCH)
  add_subdirectory(tests/bench)
endif()
