/* Following a daemon's events from one connection to the next: each comes once and in order, and
 * a loss is told of and followed by the alarms that are open. It does no waiting of its own. */
#ifndef PROTO_CLIENTS_C_SUBSCRIPTION_H
#define PROTO_CLIENTS_C_SUBSCRIPTION_H

#include "proto/clients/c/client_connection.h"
#include "proto/clients/c/event_cursor.h"

enum subscription_state {
    SUBSCRIPTION_DUE,
    SUBSCRIPTION_ASKED,
    SUBSCRIPTION_ACTIVE,
    SUBSCRIPTION_SNAPSHOT_DUE, /* active, and `state` has yet to be asked what a gap hid */
    SUBSCRIPTION_SNAPSHOT_ASKED,
    SUBSCRIPTION_REFUSED,
};

/* Fill in the first group and zero the rest. */
struct subscription {
    void (*pack_filters)(void *context, struct pack_open *request);
    void (*on_event)(void *context, const struct value *event);
    void (*on_gap)(void *context);
    /* Takes a reply that has `worlds`, as for open_alarms_visit(). */
    void (*on_snapshot)(void *context, const struct value *reply);
    void *context;
    /* After a gap, go on from the oldest event kept rather than from the snapshot. */
    bool wants_backlog;
    struct event_cursor cursor;

    enum subscription_state state;
};

/* Ignores pushes until it has subscribed again from its cursor. Call it for each new connection,
 * and to leave events in the daemon's journal while there is no room for them. */
void subscription_restart(struct subscription *subscription);

/* Whether subscription_request() should be called. Any reply or push may make it so. */
bool subscription_is_due(const struct subscription *subscription);

/* Queues one request, whose reply must go to subscription_take_reply(). */
void subscription_request(struct subscription *subscription, struct client_connection *connection);

/* Takes the connection's `message`. Returns false for a refusal, which sets the connection's
 * `failure` and `is_fatal`. */
bool subscription_take_reply(struct subscription *subscription,
                             struct client_connection *connection);

void subscription_take_push(struct subscription *subscription, const struct value *push);

#endif
