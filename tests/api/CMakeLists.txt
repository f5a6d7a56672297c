# Linked with the shared library, so that the suite sees no more than a game does.
picket_suite(api
  SOURCES test_engine.c test_live.c
  LIBRARIES picket_shared Threads::Threads)
add_test(NAME api_exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/exports.sh $<TARGET_FILE:picket_shared>
                                  ${PROJECT_SOURCE_DIR}/lib/include)
