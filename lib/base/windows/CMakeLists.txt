# Every file of a Windows build begins with posix.h; see the top CMakeLists.txt.
target_sources(picket_base PRIVATE fnmatch.c posix.c)
target_link_libraries(picket_base PUBLIC bcrypt)
