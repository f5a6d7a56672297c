/* A feed hands a consumer every stored event that passes its filter, once and in order.
 *
 * It is only a cursor. A consumer that cannot keep up costs no memory: when it is ready again it is
 * served from the runs still in memory or, further back, from the journal. */
#ifndef DAEMON_STORE_FEED_H
#define DAEMON_STORE_FEED_H

#include "daemon/store/store.h"

/* Takes a page that has events or a gap, or is broken; the page lasts for the call. Returns whether
 * it is ready for another; if not, the feed waits for feed_resume(), as it always does after a
 * broken page. It may free the feed. */
typedef bool feed_fn(void *context, const struct page *page);

struct feed;

/* Takes over the filter. The feed starts paused, after `after`. */
struct feed *feed_new(struct store *store, struct filter *filter, uint64_t after, feed_fn *deliver,
                      void *context);

/* Nothing is delivered after this. Accepts NULL. */
void feed_free(struct feed *feed);

/* May deliver before it returns. */
void feed_resume(struct feed *feed);

/* The last seq that was delivered or passed over. */
uint64_t feed_cursor(const struct feed *feed);

/* Whether it waits for its consumer, and events that it has yet to look at are no longer kept. */
bool feed_is_overtaken(const struct feed *feed);

/* For the store, after each commit. */
void feed_serve_all(struct store *store);

#endif
