# Only msgpack-c's header templates are used, so there is no library to link.
picket_module(proto picket_base)
file(GLOB clients CONFIGURE_DEPENDS clients/CMakeLists.txt)
if(clients)
  add_subdirectory(clients)
endif()
