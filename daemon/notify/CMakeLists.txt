pkg_check_modules(notify_libraries REQUIRED IMPORTED_TARGET GLOBAL libcurl>=7.87 gnutls)
target_link_libraries(picket_daemon PUBLIC PkgConfig::notify_libraries)
picket_service(webhooks)
