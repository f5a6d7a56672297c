/* Where the text of /metrics comes from: the daemon, which alone knows all of its parts. */
#ifndef DAEMON_HTTP_METRICS_SOURCE_H
#define DAEMON_HTTP_METRICS_SOURCE_H

#include "lib/base/buffer.h"

struct metrics_source {
    void (*write)(void *context, struct buffer *out);
    void *context;
};

#endif
