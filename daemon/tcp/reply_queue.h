/* One connection's replies, framed, and held in order until what they reveal is stored. */
#ifndef DAEMON_TCP_REPLY_QUEUE_H
#define DAEMON_TCP_REPLY_QUEUE_H

#include "daemon/journal/journal.h"

/* Empty when zeroed. */
struct reply_queue {
    struct buffer frames;
    /* Only two commits are ever unfinished, so frames wait in three groups at most. */
    struct reply_group {
        size_t bytes;
        uint64_t commit_id;
    } groups[3];
    size_t group_count;
};

/* A large reply is taken over, not copied. */
void reply_queue_add(struct reply_queue *queue, const struct journal *journal, struct buffer *reply,
                     uint64_t commit_id);

/* The frames at the front that may be sent; drop them with reply_queue_drop_ready(). */
struct text reply_queue_ready(const struct reply_queue *queue, const struct journal *journal);
void reply_queue_drop_ready(struct reply_queue *queue, const struct journal *journal);

#endif
