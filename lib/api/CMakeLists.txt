picket_module(api
  SOURCES edits.c engine.c queries.c convert_structs.c version.c zones_handle.c
  LIBRARIES picket_engine picket_config picket_geom picket_base)

# libpicket. The modules that define the public API are taken whole, and what that does not reach
# is dropped.
set(public_modules picket_api picket_client picket_geom picket_polygon_ops)
list(TRANSFORM public_modules REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/libpicket.map)
add_library(picket_shared SHARED ${objects})
target_link_libraries(picket_shared PRIVATE ${public_modules})
target_link_options(picket_shared PRIVATE LINKER:--version-script=${exports},--gc-sections,--as-needed)
target_include_directories(picket_shared INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(picket_shared PROPERTIES OUTPUT_NAME picket EXPORT_NAME picket
  VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${exports}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
