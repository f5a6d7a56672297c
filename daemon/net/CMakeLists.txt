picket_module(net
  SOURCES auth_throttle.c connection.c token_connection_share.c eviction.c listen.c login.c subscription.c
  LIBRARIES picket_ops picket_systemd picket_journal picket_settings picket_util picket_proto picket_base)
if(PICKET_TLS)
  target_sources(picket_net PRIVATE certificate.c tls.c)
  target_link_libraries(picket_net PRIVATE PkgConfig::gnutls)
else()
  target_sources(picket_net PRIVATE tls_absent.c)
endif()
