# Debian keeps manual pages compressed. CPack runs this on the tree that it is about to pack.
execute_process(COMMAND gzip -9nr ${CPACK_TEMPORARY_DIRECTORY}/usr/share/man COMMAND_ERROR_IS_FATAL ANY)
