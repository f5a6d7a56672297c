add_subdirectory(c)
add_subdirectory(arma3)
