pkg_check_modules(http_libraries REQUIRED IMPORTED_TARGET GLOBAL libmicrohttpd gnutls)
target_link_libraries(picket_daemon PUBLIC PkgConfig::http_libraries)
picket_service(http)
