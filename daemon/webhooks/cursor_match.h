/* Which stored cursor belongs to which of the daemon file's webhooks.
 *
 * A webhook's position in the file says nothing of who it is, and any one of its settings may
 * change. So a cursor is named by digests of its webhook's given name, URL and selection (format
 * and filters), and passes to the webhook that is most like it. */
#ifndef DAEMON_WEBHOOKS_CURSOR_MATCH_H
#define DAEMON_WEBHOOKS_CURSOR_MATCH_H

#include "daemon/journal/journal.h"
#include "daemon/settings/webhooks.h"

/* Stored for a webhook with nothing waiting. It is as far as the router, whose cursor stands for
 * all of those, so that an event which none of them wants moves only one. */
#define CURSOR_CAUGHT_UP ((uint64_t)INT64_MAX)

struct cursor_key {
    char name[96];
};

/* Gives each webhook a cursor of its own in the journal, and removes those of webhooks that are
 * gone, with a warning if events were waiting. One that has no predecessor starts at the newest
 * stored event. The changes are in the same commit as any later event. Returns a key for each
 * webhook; release with free(). */
struct cursor_key *cursors_assign(struct journal *journal, const char *salt,
                                  const struct webhook_settings *webhooks, size_t count);

#endif
