/* How far each consumer that the daemon itself runs, such as a webhook, has got. */
#ifndef DAEMON_JOURNAL_NAMED_CURSOR_H
#define DAEMON_JOURNAL_NAMED_CURSOR_H

#include <stdint.h>

#include "lib/base/map.h"

/* In a set of changes, the seq of a cursor that is to be removed. */
#define CURSOR_REMOVED UINT64_MAX

/* A restored journal has a cursor of this name until the webhooks have taken note of it. */
#define CURSOR_OF_RESTORE "restored from a backup"

struct named_cursor {
    char *name;
    uint64_t seq;
};

/* Empty when zeroed. It owns its cursors. */
struct cursor_set {
    struct map by_name;
};

/* NULL if there is none. */
struct named_cursor *cursor_set_find(const struct cursor_set *set, struct text name);

/* Moves the cursor, adding it if it is new. Returns whether that changed anything. */
bool cursor_set_put(struct cursor_set *set, struct text name, uint64_t seq);

/* Returns whether there was one. */
bool cursor_set_remove(struct cursor_set *set, struct text name);

/* Leaves the set empty. */
void cursor_set_free(struct cursor_set *set);

#endif
