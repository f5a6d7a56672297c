# Only msgpack-c's header templates are used, so there is no library to link.
picket_module(codec
  SOURCES decimal.c json.c pack.c unpack.c
  LIBRARIES picket_base yajl)
