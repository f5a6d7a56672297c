/* Which stored cursor is whose.
 *
 * A webhook's position in the file says nothing of who it is, and any one of its settings may
 * change. So a cursor is named by digests of its webhook's given name, URL and selection (format
 * and filters), and passes to the webhook that is most like it. */
#ifndef DAEMON_NOTIFY_CURSORS_H
#define DAEMON_NOTIFY_CURSORS_H

#include "daemon/settings/settings.h"
#include "daemon/store/store.h"

struct cursor_key {
    char name[96];
};

/* Gives each webhook a cursor of its own in the store, and retires those of webhooks that are gone.
 * One that has no forerunner starts at the newest stored event. The changes are in the same commit
 * as any later event. Returns a key for each webhook; release with free(). */
struct cursor_key *cursors_assign(struct store *store, const struct webhook_settings *webhooks,
                                  size_t count);

#endif
