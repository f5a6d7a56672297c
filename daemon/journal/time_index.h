/* When each stretch of the stored events happened, so that a query for a time reads only the
 * stretches that it could want. The wall clock may have been set back, so they are in no order. */
#ifndef DAEMON_JOURNAL_TIME_INDEX_H
#define DAEMON_JOURNAL_TIME_INDEX_H

#include "daemon/journal/event_page.h"

/* Empty when zeroed. */
struct time_index {
    ARRAY(struct event_span) spans; /* consecutive */
};

/* Adds the events that follow those it has. */
void time_index_add(struct time_index *index, struct event_span span);

/* Drops what it knows of events up to `seq`. */
void time_index_prune(struct time_index *index, uint64_t seq);

/* Moves the page's cursor past events that the query cannot want, and returns the furthest seq that
 * is worth reading from there. */
uint64_t time_index_narrow(const struct time_index *index, const struct query *query,
                           struct event_page *page);

void time_index_free(struct time_index *index);

#endif
