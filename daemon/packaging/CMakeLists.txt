# What `cmake --install` and the Debian package hold.
include(CMakePackageConfigHelpers)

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
install(DIRECTORY ${top}/lib/include/picket TYPE INCLUDE PATTERN client.h EXCLUDE) # a link to:
install(DIRECTORY ${top}/proto/clients/c/include/picket TYPE INCLUDE)
install(FILES ${made}/picket.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/picket.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME picket)
set(PICKET_ZSH_FUNCTIONS ${CMAKE_INSTALL_DATADIR}/zsh/site-functions CACHE STRING "For zsh's completion")
install(FILES ${made}/_picket DESTINATION ${PICKET_ZSH_FUNCTIONS})
# These keep their places in the checkout, so that the pages' links hold.
install(FILES ${top}/README.md TYPE DOC)
install(DIRECTORY ${top}/docs TYPE DOC)
install(DIRECTORY ${top}/conf TYPE DOC)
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
