pkg_check_modules(daemon_libraries REQUIRED IMPORTED_TARGET libuv sqlite3)

file(GLOB command_files CONFIGURE_DEPENDS cli/commands/*.c)
foreach(path ${command_files})
  cmake_path(GET path STEM name)
  string(APPEND declarations "extern const struct command ${name}_command;\n")
  string(APPEND addresses "&${name}_command, ")
endforeach()
configure_file(cli/commands.c.in commands.c @ONLY)

# All but main(), so that tests and fuzzers can link it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/daemon/main\\.c$")
add_library(picket_daemon STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/commands.c)
get_property(modules GLOBAL PROPERTY picket_modules)
target_link_libraries(picket_daemon PUBLIC ${modules} PkgConfig::daemon_libraries Threads::Threads)

# picket_service(NAME): the daemon runs `const struct service NAME_service`; see core/service.h.
function(picket_service name)
  set_property(GLOBAL APPEND PROPERTY picket_services ${name})
endfunction()
picket_add_folders()

get_property(services GLOBAL PROPERTY picket_services)
list(TRANSFORM services REPLACE ".+" "extern const struct service \\0_service" OUTPUT_VARIABLE declarations)
list(TRANSFORM services REPLACE ".+" "&\\0_service" OUTPUT_VARIABLE addresses)
list(JOIN addresses ", " addresses)
configure_file(core/services.c.in services.c @ONLY)
target_sources(picket_daemon PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/services.c)

add_executable(picket main.c)
target_link_libraries(picket PRIVATE picket_daemon)
set_target_properties(picket PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
