# The game looks for "picket" under this name. Nothing but its entry points is exported.
add_library(arma3_extension MODULE callback_queue.c extension.c server_process.c sqf.c)
target_link_libraries(arma3_extension PRIVATE picket_client picket_base)
target_compile_definitions(arma3_extension PRIVATE PICKET_VERSION="${PROJECT_VERSION}")
if(WIN32)
  target_link_options(arma3_extension PRIVATE -static)
else()
  # The client's thread outlives any call, so its code must stay mapped.
  target_link_options(arma3_extension PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete
                      LINKER:--as-needed)
endif()
set_target_properties(arma3_extension PROPERTIES PREFIX "" OUTPUT_NAME picket_x64
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
