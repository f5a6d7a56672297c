/* The fields of an encoded event that filters look at. */
#ifndef DAEMON_JOURNAL_EVENT_HEAD_H
#define DAEMON_JOURNAL_EVENT_HEAD_H

#include "lib/base/arena.h"

#include <stdint.h>

/* It borrows from the event's bytes. */
struct event_head {
    struct text bytes;
    uint64_t at_ms;
    struct text type;
    struct text world, zone, owner, entity, relation; /* absent where there is none */
    /* The entity left by a step without a path, so its position says where it went. */
    bool has_left_without_path;
};

/* Reads the event at the front of `*rest`, which the daemon encoded, and moves past it. `scratch`
 * is cleared. */
void event_head_read(struct text *rest, struct arena *scratch, struct event_head *head);

#endif
