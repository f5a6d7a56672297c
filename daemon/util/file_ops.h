/* Blocking changes to files, on any thread. Each returns 0, or an error for uv_strerror(). */
#ifndef DAEMON_UTIL_FILE_OPS_H
#define DAEMON_UTIL_FILE_OPS_H

#include "lib/base/text.h"

/* Makes a file, which must be new, for its owner alone, and syncs it. */
int file_create(const char *path, struct text contents);

/* The same, in place of any file that is there. A crash leaves one or the other whole. */
int file_replace(const char *path, struct text contents);

/* Replaces any file at `to`. */
int file_rename(const char *from, const char *to);

int file_remove(const char *path);

#endif
