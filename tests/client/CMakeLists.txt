picket_suite(client picket_client picket_formats)

# tests/cli runs this against a real daemon.
add_executable(client_example ${PROJECT_SOURCE_DIR}/proto/clients/c/example/raid.c)
target_link_libraries(client_example PRIVATE picket_client)
