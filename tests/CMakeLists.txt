pkg_check_modules(check REQUIRED IMPORTED_TARGET check)

add_library(test_support STATIC support/main.c)
target_link_libraries(test_support PUBLIC PkgConfig::check m)

# picket_suite(NAME LIBRARY...): the C files of this folder as the Check program test_NAME.
function(picket_suite name)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE ${ARGN} test_support)
  add_test(NAME ${name} COMMAND test_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

picket_add_folders()
