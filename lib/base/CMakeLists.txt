picket_module(base
  SOURCES arena.c buffer.c file.c map.c memory.c problems.c suggest.c text.c value.c version.c
  LIBRARIES unistring m)
set_source_files_properties(version.c PROPERTIES
  COMPILE_DEFINITIONS PICKET_VERSION="${PROJECT_VERSION}")
if(WIN32)
  add_subdirectory(windows)
endif()
