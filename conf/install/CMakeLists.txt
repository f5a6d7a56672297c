# What `cmake --install` and the Debian package hold.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The modules that define the public API are taken whole, and what that does not reach is dropped.
set(public_modules picket_api picket_client picket_geom picket_shape)
list(TRANSFORM public_modules REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/libpicket.map)
add_library(picket_shared SHARED ${objects})
target_link_libraries(picket_shared PRIVATE ${public_modules})
target_link_options(picket_shared PRIVATE LINKER:--version-script=${exports},--gc-sections,--as-needed)
target_include_directories(picket_shared INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(picket_shared PROPERTIES OUTPUT_NAME picket EXPORT_NAME picket
  VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${exports}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_custom_command(
  OUTPUT picket.1 picket.bash _picket
  COMMAND picket manual > picket.1
  COMMAND picket completion bash > picket.bash
  COMMAND picket completion zsh > _picket
  DEPENDS picket)
add_custom_target(manual ALL DEPENDS picket.1 picket.bash _picket)
write_basic_package_version_file(picketConfigVersion.cmake COMPATIBILITY SameMajorVersion)

set(made ${CMAKE_CURRENT_BINARY_DIR})
set(top ${PROJECT_SOURCE_DIR})
install(TARGETS picket)
install(TARGETS picket_shared EXPORT picketConfig)
install(EXPORT picketConfig NAMESPACE picket:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/picket)
install(FILES ${made}/picketConfigVersion.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/picket)
install(DIRECTORY ${top}/lib/include/picket TYPE INCLUDE)
install(FILES ${made}/picket.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/picket.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME picket)
set(PICKET_ZSH_FUNCTIONS ${CMAKE_INSTALL_DATADIR}/zsh/site-functions CACHE STRING "For zsh's completion")
install(FILES ${made}/_picket DESTINATION ${PICKET_ZSH_FUNCTIONS})
# These keep their places in the checkout, so that the pages' links hold.
install(FILES ${top}/README.md TYPE DOC)
install(DIRECTORY ${top}/docs TYPE DOC)
install(DIRECTORY ${top}/conf TYPE DOC FILES_MATCHING PATTERN *.yaml PATTERN install EXCLUDE)
install(DIRECTORY ${top}/lib/include DESTINATION ${CMAKE_INSTALL_DOCDIR}/lib)
install(DIRECTORY ${top}/proto/clients DESTINATION ${CMAKE_INSTALL_DOCDIR}/proto
        REGEX "/(__pycache__|build|.*\\.egg-info)$" EXCLUDE)
# The program holds a copy of Leaflet, whose licence asks for its notice.
install(FILES /usr/share/doc/libjs-leaflet/copyright TYPE DOC RENAME leaflet.copyright OPTIONAL)
install(FILES ${top}/systemd/picket.socket ${top}/systemd/picket-http.socket
        DESTINATION lib/systemd/system)
install(FILES ${top}/systemd/picket.sysusers DESTINATION lib/sysusers.d RENAME picket.conf)
configure_file(prefixed.cmake.in prefixed.cmake @ONLY)
install(SCRIPT ${made}/prefixed.cmake)

include(debian/package.cmake)
