/* The table that embed.cmake writes. */
#ifndef DAEMON_WEB_EMBEDDED_H
#define DAEMON_WEB_EMBEDDED_H

#include <stddef.h>

struct embedded_file {
    const char *path; /* in a URL */
    const unsigned char *bytes;
    size_t size;
};

/* Ends with a NULL path. */
extern const struct embedded_file embedded_files[];

#endif
