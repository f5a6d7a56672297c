pkg_check_modules(net_libraries REQUIRED IMPORTED_TARGET GLOBAL gnutls)
target_link_libraries(picket_daemon PUBLIC PkgConfig::net_libraries)

picket_service(credentials)
picket_service(gate)
picket_service(lobby)
picket_service(tcp)
