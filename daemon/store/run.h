/* Consecutive events, encoded once, and stored, kept and sent as one piece. */
#ifndef DAEMON_STORE_RUN_H
#define DAEMON_STORE_RUN_H

#include "lib/base/buffer.h"
#include "lib/base/list.h"
#include "lib/base/value.h"

/* A run takes no more events once it is this long. */
#define RUN_BYTES (128 << 10)

/* What filters look at. It borrows from the run. */
struct event_head {
    struct text bytes;
    uint64_t at_ms;
    struct text type;
    struct text world, zone, owner, entity; /* absent where there is none */
};

struct run {
    struct link link;
    uint64_t first_seq, last_seq;
    uint64_t earliest_ms, latest_ms; /* the wall clock may be set back, so not first and last */
    struct buffer bytes;
    struct event_head *heads; /* see run_heads() */
};

static inline size_t run_count(const struct run *run)
{
    return (size_t)(run->last_seq - run->first_seq + 1);
}

/* A head for each event of a finished run, worked out when first asked for. */
const struct event_head *run_heads(struct run *run);

/* Frees the heads and empties it, but keeps its room. */
void run_clear(struct run *run);

/* Accepts NULL. */
void run_free(struct run *run);

#endif
