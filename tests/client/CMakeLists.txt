picket_suite(client
  SOURCES fake_daemon.c test_client.c test_connection.c
  LIBRARIES picket_client picket_codec)

# tests/cli runs this against a real daemon.
add_executable(client_example ${PROJECT_SOURCE_DIR}/proto/clients/c/example/raid.c)
target_link_libraries(client_example PRIVATE picket_client)
