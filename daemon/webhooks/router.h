/* One feed for all webhooks. It offers each event only to those that could want it, and gives
 * ticks only to those that have work, so an idle webhook costs nothing. */
#ifndef DAEMON_WEBHOOKS_ROUTER_H
#define DAEMON_WEBHOOKS_ROUTER_H

#include "daemon/journal/event_filter_index.h"
#include "daemon/journal/feed.h"

/* Lives inside its owner, which fills in the first group. */
struct webhook_route {
    void (*on_event)(struct webhook_route *route, const struct event_head *event);
    /* Events up to `last_seq` were lost before the router could read them. */
    void (*on_gap)(struct webhook_route *route, uint64_t last_seq);
    /* Also comes after each page of events that it was offered any of. Returns whether it wants
     * more ticks. */
    bool (*on_tick)(struct webhook_route *route);

    struct filter_entry entry;
    struct link in_all, in_active, in_offered;
};

/* Other modules may read the first group. */
struct router {
    struct journal *journal;
    uint64_t seq; /* every event up to here has been offered */
    /* For digests of URLs. It is kept with the cursor, since a restored journal has a new name. */
    char salt[33];

    char cursor_name[64];
    struct feed *feed; /* NULL while there are no routes */
    double read_not_before;
    struct filter_index index;
    struct link all, active, offered;
    struct arena scratch;
};

/* Goes on from its stored cursor. */
void router_init(struct router *router, struct journal *journal);

/* Requires that it has no routes. */
void router_close(struct router *router);

/* The filter must last until the route is removed. Neither may be called from a route's callback.
 */
void router_add(struct router *router, struct webhook_route *route, const struct filter *filter);
void router_remove(struct router *router, struct webhook_route *route);

/* Gives the route ticks, after the others that have them. */
void router_activate(struct router *router, struct webhook_route *route);

void router_tick(struct router *router);

#endif
