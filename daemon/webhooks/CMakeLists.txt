picket_module(webhooks
  SOURCES backoff.c lost_contact_notices.c cursor_match.c delivery.c discord.c hmac.c http_client.c message.c
    outbox.c restore_notices.c router.c event_selection.c webhooks.c world_webhooks.c
  LIBRARIES picket_ops picket_journal picket_settings picket_util picket_proto picket_engine
    picket_codec picket_base PkgConfig::curl PkgConfig::GLIB)
if(WIN32)
  target_sources(picket_webhooks PRIVATE verify_server_windows.c)
  target_link_libraries(picket_webhooks PUBLIC picket_client)
else()
  target_sources(picket_webhooks PRIVATE verify_server_linux.c)
endif()
