pkg_check_modules(nats REQUIRED IMPORTED_TARGET GLOBAL libnats)
picket_module(fleet_nats
  SOURCES event_consumer.c event_publisher.c kv_poller.c kv_requests.c nats_conn.c nats_node.c
    node_states.c peer_rpc.c subject.c
  LIBRARIES picket_fleet picket_journal picket_settings picket_util picket_engine picket_codec
    picket_base PkgConfig::nats)
