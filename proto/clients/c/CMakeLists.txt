option(PICKET_CLIENT_TLS "Let the C client and the command line speak TLS, by GnuTLS" ON)

picket_module(client picket_proto Threads::Threads)
if(PICKET_CLIENT_TLS)
  pkg_check_modules(client_gnutls REQUIRED IMPORTED_TARGET GLOBAL gnutls)
  target_link_libraries(picket_client PUBLIC PkgConfig::client_gnutls)
  target_compile_definitions(picket_client PRIVATE PICKET_WITH_TLS)
endif()
