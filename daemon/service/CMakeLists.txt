pkg_check_modules(systemd REQUIRED IMPORTED_TARGET GLOBAL libsystemd)
target_link_libraries(picket_daemon PUBLIC PkgConfig::systemd)
picket_service(systemd)
