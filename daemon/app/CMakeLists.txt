picket_module(app
  SOURCES config_diff.c restart_only_settings.c http_service.c metrics.c metrics_text.c net_service.c
    ops_service.c options.c recorder_service.c reloader.c serve.c services.c share_metrics.c
    systemd_service.c tcp_service.c webhooks_service.c
  LIBRARIES picket_webhooks picket_http picket_tcp picket_net picket_ops picket_recorder
    picket_systemd picket_journal picket_settings picket_util picket_proto picket_engine
    picket_geom picket_config picket_codec picket_base)
if(PICKET_NATS)
  target_sources(picket_app PRIVATE fleet_service.c)
  target_link_libraries(picket_app PUBLIC picket_fleet_nats picket_fleet)
else()
  target_sources(picket_app PRIVATE no_fleet_service.c)
endif()
