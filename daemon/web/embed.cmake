# Writes FILES to OUTPUT as the table in embedded.h, each served under /map/ by its path from ROOT,
# or by its name if it is from elsewhere.
set(arrays "")
set(rows "")
foreach(path ${FILES})
  cmake_path(IS_PREFIX ROOT ${path} is_ours)
  if(is_ours)
    cmake_path(RELATIVE_PATH path BASE_DIRECTORY ${ROOT} OUTPUT_VARIABLE name)
  else()
    cmake_path(GET path FILENAME name)
  endif()
  string(MAKE_C_IDENTIFIER ${name} symbol)
  file(READ ${path} digits HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${digits}")
  string(APPEND arrays "static const unsigned char ${symbol}[] = \"${bytes}\";\n")
  string(APPEND rows "    {\"/map/${name}\", ${symbol}, sizeof ${symbol} - 1},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"daemon/web/embedded.h\"\n${arrays}"
                     "const struct embedded_file embedded_files[] = {\n${rows}    {0},\n};\n")
