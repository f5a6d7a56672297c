# Only msgpack-c's header templates are used, so there is no library to link.
picket_module(proto picket_engine picket_base)
add_subdirectory(clients)
