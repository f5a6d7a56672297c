picket_module(util
  SOURCES file_ops.c file_stamp.c file_watch.c log.c worker.c
  LIBRARIES picket_base PkgConfig::uv Threads::Threads)
if(WIN32)
  target_sources(picket_util PRIVATE folder_lock_windows.c start_and_signals_windows.c
    socket_windows.c file_writers_windows.c)
else()
  target_sources(picket_util PRIVATE folder_lock_linux.c start_and_signals_linux.c
    socket_linux.c file_writers_linux.c)
endif()
