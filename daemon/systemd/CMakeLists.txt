picket_module(systemd
  SOURCES notifier.h sockets.h
  LIBRARIES picket_journal picket_settings picket_util picket_base)
if(PICKET_SYSTEMD)
  pkg_check_modules(systemd REQUIRED IMPORTED_TARGET GLOBAL libsystemd)
  target_sources(picket_systemd PRIVATE notifier.c sockets.c)
  target_link_libraries(picket_systemd PRIVATE PkgConfig::systemd)
else()
  target_sources(picket_systemd PRIVATE absent.c)
endif()
