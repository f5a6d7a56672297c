/* One connection's replies, framed, and held in order until what they reveal is stored. */
#ifndef DAEMON_NET_OUTBOX_H
#define DAEMON_NET_OUTBOX_H

#include "daemon/store/store.h"

/* Empty when zeroed. */
struct outbox {
    struct buffer frames;
    /* Only two commits are ever unfinished, so frames wait in three groups at most. */
    struct outbox_group {
        size_t bytes;
        uint64_t ticket;
    } groups[3];
    size_t group_count;
};

void outbox_add(struct outbox *outbox, const struct store *store, struct text reply,
                uint64_t ticket);

/* The frames at the front that may be sent; drop them with outbox_drop_ready(). */
struct text outbox_ready(const struct outbox *outbox, const struct store *store);
void outbox_drop_ready(struct outbox *outbox, const struct store *store);

#endif
