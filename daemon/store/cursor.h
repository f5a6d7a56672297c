/* How far each consumer that the daemon itself runs, such as a webhook, has got. */
#ifndef DAEMON_STORE_CURSOR_H
#define DAEMON_STORE_CURSOR_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/memory.h"

struct cursor {
    char *name;
    uint64_t seq;
};

/* Empty when zeroed. It owns the names. */
struct cursor_set {
    ARRAY(struct cursor) list;
    bool has_changed;
};

/* NULL if there is none. */
struct cursor *cursor_find(const struct cursor_set *set, const char *name);

/* Moves the cursor, adding it if it is new. */
void cursor_put(struct cursor_set *set, const char *name, uint64_t seq);

/* The cursors after it move up. */
void cursor_remove(struct cursor_set *set, size_t index);

/* Leaves the set empty. */
void cursor_set_free(struct cursor_set *set);

#endif
