/* A feed hands a consumer every stored event that passes its filter, once and in order.
 *
 * It is only a cursor. A consumer that cannot keep up costs no memory: when it is ready again it is
 * served from the blocks still in memory or, further back, from the journal. One that has
 * caught up costs nothing until an event passes its filter. */
#ifndef DAEMON_JOURNAL_FEED_H
#define DAEMON_JOURNAL_FEED_H

#include "daemon/journal/journal.h"

/* Takes a page that has events, begins or ends at a gap, or is broken; the page lasts for the call.
 * Returns whether it is ready for another; if not, the feed waits for feed_resume(), as it always
 * does after a broken page. It may free the feed. */
typedef bool feed_fn(void *context, const struct event_page *page);

struct feed;

/* Takes over the filter. The feed starts paused, after `after`. */
struct feed *feed_new(struct journal *journal, struct filter *filter, uint64_t after,
                      feed_fn *deliver, void *context);

/* Nothing is delivered after this. Accepts NULL. */
void feed_free(struct feed *feed);

/* May deliver before it returns. */
void feed_resume(struct feed *feed);

/* The last seq that was delivered or passed over. */
uint64_t feed_cursor(const struct feed *feed);

/* Whether it waits for its consumer, and events that it has yet to look at are no longer kept. */
bool feed_is_overtaken(const struct feed *feed);

#endif
