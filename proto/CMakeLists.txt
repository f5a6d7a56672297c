picket_module(proto
  SOURCES edit_request.c event_encode.c json_fast_path.c
    positions_decode.c refusal.c request.c request_keys.c
    rows_decode.c
  LIBRARIES picket_engine picket_config picket_codec picket_base)
add_subdirectory(clients)
