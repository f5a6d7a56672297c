/* Consecutive events, encoded once, and stored, kept and sent as one piece. */
#ifndef DAEMON_JOURNAL_EVENT_BLOCK_H
#define DAEMON_JOURNAL_EVENT_BLOCK_H

#include "daemon/journal/event_head.h"
#include "lib/base/buffer.h"
#include "lib/base/list.h"
#include "lib/base/memory.h"

/* A block takes no more events once it is this long. */
#define EVENT_BLOCK_BYTES (128 << 10)

/* Consecutive events, and when they happened. */
struct event_span {
    uint64_t first_seq, last_seq;
    uint64_t earliest_ms, latest_ms; /* the wall clock may be set back, so not first and last */
};

/* Adds the events that follow. */
static inline void event_span_extend(struct event_span *span, struct event_span next)
{
    span->last_seq = next.last_seq;
    span->earliest_ms = next.earliest_ms < span->earliest_ms ? next.earliest_ms : span->earliest_ms;
    span->latest_ms = next.latest_ms > span->latest_ms ? next.latest_ms : span->latest_ms;
}

struct event_block {
    struct link link;
    struct event_span span;
    struct buffer bytes;
    struct event_head *heads; /* see event_block_heads() */
};

static inline struct event_block *event_block_at(struct link *link)
{
    return CONTAINER_OF(link, struct event_block, link);
}

static inline size_t event_block_count(const struct event_block *block)
{
    return (size_t)(block->span.last_seq - block->span.first_seq + 1);
}

/* The memory that it takes, with its heads. */
static inline size_t event_block_footprint(const struct event_block *block)
{
    return sizeof *block + block->bytes.capacity + event_block_count(block) * sizeof *block->heads;
}

/* A head for each event of a finished block, worked out when first asked for. */
const struct event_head *event_block_heads(struct event_block *block);

/* Frees the heads and empties it, but keeps its room. */
void event_block_clear(struct event_block *block);

/* Accepts NULL. */
void event_block_free(struct event_block *block);

/* Leaves the list empty. */
void event_block_free_all(struct link *blocks);

#endif
