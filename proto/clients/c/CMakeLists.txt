option(PICKET_CLIENT_TLS "Let the C client and the command line speak TLS, by GnuTLS" ON)

# Of base and codec it reaches only what needs no other library; see README.md.
picket_module(client
  SOURCES client.c client_connection.c event_cursor.c io_thread.c notices.c pending_batch.c
    platform.c queues.c request.c subscription.c tls_gnutls.c tls_none.c tls_schannel.c
    windows_trust.c
  LIBRARIES picket_codec picket_base Threads::Threads)
if(WIN32)
  target_link_libraries(picket_client PUBLIC ws2_32 secur32 crypt32)
elseif(PICKET_CLIENT_TLS)
  pkg_check_modules(client_gnutls REQUIRED IMPORTED_TARGET GLOBAL gnutls)
  target_link_libraries(picket_client PUBLIC PkgConfig::client_gnutls)
  target_compile_definitions(picket_client PRIVATE PICKET_WITH_TLS)
endif()
