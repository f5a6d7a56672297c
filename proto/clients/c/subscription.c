#include "proto/clients/c/subscription.h"

void subscription_restart(struct subscription *subscription)
{
    subscription->state = SUBSCRIPTION_DUE;
}

bool subscription_is_due(const struct subscription *subscription)
{
    return subscription->state == SUBSCRIPTION_DUE ||
           subscription->state == SUBSCRIPTION_SNAPSHOT_DUE;
}

void subscription_request(struct subscription *subscription, struct client_connection *connection)
{
    bool subscribes = subscription->state == SUBSCRIPTION_DUE;
    struct pack_open request =
        client_connection_begin(connection, subscribes ? "subscribe" : "state");
    subscription->pack_filters(subscription->context, &request);
    if (subscribes)
        event_cursor_pack(&subscription->cursor, &request);
    client_connection_end(connection, &request);
    subscription->state = subscribes ? SUBSCRIPTION_ASKED : SUBSCRIPTION_SNAPSHOT_ASKED;
}

/* The events that are left cannot say which alarms are open, so a snapshot is needed. */
static void ask_for_snapshot(struct subscription *subscription)
{
    if (!subscription->wants_backlog) {
        subscription->cursor = (struct event_cursor){0};
        subscription->state = SUBSCRIPTION_DUE;
    } else if (subscription->state == SUBSCRIPTION_ACTIVE) {
        subscription->state = SUBSCRIPTION_SNAPSHOT_DUE;
    }
}

bool subscription_take_reply(struct subscription *subscription,
                             struct client_connection *connection)
{
    const struct value *reply = &connection->message;
    if (!reply_is_ok(reply)) {
        subscription->state = SUBSCRIPTION_REFUSED;
        connection->is_fatal = !reply_says_later(reply);
        return client_connection_keep_refusal(connection);
    }
    connection->subscribed = true;
    bool has_gap = subscription->state == SUBSCRIPTION_ASKED &&
                   event_cursor_subscribed(&subscription->cursor, reply);
    subscription->state = SUBSCRIPTION_ACTIVE;
    if (has_gap)
        subscription->on_gap(subscription->context);
    if (value_find(reply, "worlds"))
        subscription->on_snapshot(subscription->context, reply);
    else if (has_gap)
        ask_for_snapshot(subscription);
    return true;
}

void subscription_take_push(struct subscription *subscription, const struct value *push)
{
    if (subscription->state == SUBSCRIPTION_DUE || subscription->state == SUBSCRIPTION_ASKED)
        return;
    if (value_is_true(value_find(push, "gap"))) {
        subscription->on_gap(subscription->context);
        ask_for_snapshot(subscription);
        if (!subscription->wants_backlog)
            return;
    }
    const struct value *events = value_find(push, "events");
    for (size_t i = 0; i < value_length(events); i++)
        subscription->on_event(subscription->context, &events->items[i]);
    event_cursor_advance(&subscription->cursor, push);
}
