/* Reading a whole file. */
#ifndef LIB_BASE_FILE_H
#define LIB_BASE_FILE_H

#include "lib/base/buffer.h"
#include "lib/base/problems.h"

/* Appends the file to `contents` and makes `path` the file of `problems`. Returns false, with an
 * error, if it cannot be read or is longer than `limit_bytes`. */
bool file_read(const char *path, size_t limit_bytes, struct buffer *contents,
               struct problems *problems);

#endif
