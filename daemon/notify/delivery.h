/* One webhook at work: it posts its events in order, one body at a time, and moves its stored
 * cursor past an event only once the endpoint has accepted it. */
#ifndef DAEMON_NOTIFY_DELIVERY_H
#define DAEMON_NOTIFY_DELIVERY_H

#include "daemon/notify/cursors.h"
#include "daemon/notify/poster.h"
#include "daemon/notify/webhooks.h"

struct delivery;

/* Goes on from the key's stored cursor. The settings are borrowed. */
struct delivery *delivery_new(struct store *store, struct poster *poster,
                              const struct webhook_settings *settings,
                              const struct cursor_key *key);

/* Abandons a POST that is under way. Accepts NULL. */
void delivery_free(struct delivery *delivery);

/* If it has this key, it borrows these settings instead, tries again even if it had halted, and
 * returns true. */
bool delivery_renew(struct delivery *delivery, const struct webhook_settings *settings,
                    const struct cursor_key *key);

/* Moves the stored cursor as far as it may go, and posts whatever is due. */
void delivery_tick(struct delivery *delivery);

struct webhook_status delivery_status(const struct delivery *delivery);

#endif
