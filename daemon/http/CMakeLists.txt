pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET GLOBAL libmicrohttpd)
picket_module(http
  SOURCES api.c files.c http.c http_connection.c linger.c monitoring.c origin.c route.c sse.c
    sse_request.c to_json.c
  LIBRARIES picket_net picket_ops picket_web picket_journal picket_util picket_proto picket_codec
    picket_base PkgConfig::microhttpd)
if(WIN32)
  target_sources(picket_http PRIVATE socket_watch_windows.c)
else()
  target_sources(picket_http PRIVATE socket_watch_epoll.c)
endif()
