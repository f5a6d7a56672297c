# The sample zone file as the bytes of a C array, for `picket demo`.
set(sample ${PROJECT_SOURCE_DIR}/conf/zones.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sample})
file(READ ${sample} digits HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
file(CONFIGURE OUTPUT sample_zones.inc CONTENT "${bytes}\n")
target_include_directories(picket_daemon PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
