/* When the journal prunes by age, and when it erases the traces of what it has pruned. Each costs a
 * commit, so they are done a period at a time. It reads no clock. */
#ifndef DAEMON_JOURNAL_PRUNE_SCHEDULE_H
#define DAEMON_JOURNAL_PRUNE_SCHEDULE_H

#include "daemon/journal/journal_space.h"

struct retention {
    struct keep keep; /* for the next commit */
    bool has_traces;  /* of what has been pruned, or of the last daemon's state */
    uint64_t keep_ms;
    double period_seconds, next_expiry, next_erase;
};

/* `now` is by clock_seconds(), and `now_ms` by clock_unix_ms(). */
void retention_set(struct retention *retention, double days, double megabytes, uint64_t now_ms);

/* Moves `keep` on, and returns true, if a block that ended at `oldest_ms` is to be pruned now. */
bool retention_expires(struct retention *retention, uint64_t oldest_ms, double now,
                       uint64_t now_ms);

/* Whether the next commit should erase. An idle journal need not wait for the period's end. */
bool retention_erases(struct retention *retention, bool is_idle, double now);

#endif
