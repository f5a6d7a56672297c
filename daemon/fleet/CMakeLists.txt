pkg_check_modules(nats REQUIRED IMPORTED_TARGET GLOBAL libnats)
target_link_libraries(picket_daemon PUBLIC PkgConfig::nats)
picket_service(fleet)
