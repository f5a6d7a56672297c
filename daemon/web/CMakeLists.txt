# The live map and Leaflet, as C arrays.
find_path(PICKET_LEAFLET leaflet.min.js PATHS /usr/share/javascript/leaflet REQUIRED
          DOC "The folder with leaflet.min.js and leaflet.css (Debian: libjs-leaflet)")
file(GLOB_RECURSE files CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
list(APPEND files ${PICKET_LEAFLET}/leaflet.min.js ${PICKET_LEAFLET}/leaflet.css)
add_custom_command(
  OUTPUT embedded.c
  COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DOUTPUT=embedded.c -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${files} embed.cmake
  VERBATIM)
add_library(picket_embedded STATIC embedded.c)
target_link_libraries(picket_daemon PRIVATE picket_embedded)
