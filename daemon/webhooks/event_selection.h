/* Which events one webhook is sent, and how much of each. */
#ifndef DAEMON_WEBHOOKS_EVENT_SELECTION_H
#define DAEMON_WEBHOOKS_EVENT_SELECTION_H

#include "daemon/settings/webhooks.h"
#include "daemon/webhooks/lost_contact_notices.h"

struct selection {
    struct filter *filter;
    /* It did not ask for `online`, and gets only a takeover and one that ends a loss of contact. */
    bool online_is_return;
    bool online_is_takeover; /* or only a takeover */
};

/* `world` bounds a run-time webhook, and is NULL for the daemon file's. */
struct selection selection_new(const struct webhook_settings *settings, const char *world);
void selection_free(struct selection *selection);

/* Another copy of its filter. */
struct filter *selection_new_filter(const struct webhook_settings *settings, const char *world);

/* Appends the event to the queue of the webhook at `url`, if that wants it. Returns whether. */
bool selection_append(const struct selection *selection, struct contact *contact, const char *url,
                      const struct event_head *event, struct buffer *queue);

#endif
