#include "daemon/cli/subscribe_loop.h"

#include <errno.h>

#include "daemon/cli/print.h"

static void pack_filters(void *context, struct pack_open *request)
{
    const struct subscriber *subscriber = context;
    remote_pack_filters(subscriber->filters, request);
    if (value_length(&subscriber->types) > 0)
        pack_value(pack_key(request, "types"), &subscriber->types);
}

/* A reload's event lists no more ids under one heading. */
enum { RELOAD_IDS_LISTED_MAX = 200 };

static bool is_chosen(const struct arguments *filters, const char *option, struct text name)
{
    const char *given = NULL;
    for (size_t i = 0; (given = argument_at(filters, option, i)); i++)
        if (text_is(name, given))
            return true;
    return !argument_flag(filters, option);
}

bool subscriber_wants(const struct subscriber *subscriber, const struct value *event)
{
    static const char *const zone_lists[] = {"zones", "added", "removed", "changed"};
    if (!text_is(reply_text(event, "type"), "config"))
        return true;
    struct text owner = reply_text(event, "owner");
    if (owner.data)
        return text_is(owner, "*") || is_chosen(subscriber->filters, "owner", owner);
    /* A new setting bears on every zone, and a list that was cut short may have had any. */
    if (value_length(value_find(event, "settings")) > 0 || reply_number(event, "unlisted") > 0)
        return true;
    bool names_any = false;
    for (size_t i = 0; i < COUNT_OF(zone_lists); i++) {
        const struct value *ids = value_find(event, zone_lists[i]);
        names_any |= value_length(ids) > 0;
        if (i > 0 && value_length(ids) >= RELOAD_IDS_LISTED_MAX)
            return true;
        for (size_t k = 0; k < value_length(ids); k++)
            if (is_chosen(subscriber->filters, "zone", value_text(&ids->items[k])))
                return true;
    }
    return !names_any;
}

static void on_event(void *context, const struct value *event)
{
    const struct subscriber *subscriber = context;
    if (subscriber_wants(subscriber, event))
        event_printer_event(&subscriber->printer, event);
}

static void on_gap(void *subscriber)
{
    event_printer_gap(&((struct subscriber *)subscriber)->printer);
}

static void on_snapshot(void *subscriber, const struct value *reply)
{
    event_printer_open_alarms(&((struct subscriber *)subscriber)->printer, reply);
}

/* A mistyped name would otherwise look like peace. */
static void doubt_filters(const struct subscriber *subscriber, const struct value *reply)
{
    const struct value *worlds = value_find(reply, "worlds");
    if (!worlds || value_find(reply, "abridged"))
        return;
    for (size_t i = 0; i < value_length(worlds); i++)
        if (value_length(value_find(&worlds->items[i], "zones")) > 0 ||
            value_find(&worlds->items[i], "idle_zones_omitted"))
            return;
    if (value_length(worlds) > 0)
        print_line(
            stderr,
            "picket: no zone passes the filters and the token's bounds (letter case counts)");
    else if (argument_flag(subscriber->filters, "world"))
        print_line(stderr,
                   "picket: no world of that name has reported yet, or the token may not see it");
}

static bool subscribe(struct subscriber *subscriber)
{
    struct client_connection *connection = &subscriber->client_connection;
    struct subscription *subscription = &subscriber->subscription;
    subscription_restart(subscription);
    subscription_request(subscription, connection);
    enum client_connection_result result = CLIENT_CONNECTION_IDLE;
    while (result != CLIENT_CONNECTION_REPLY) {
        result = client_connection_read(connection, INFINITY);
        if (result == CLIENT_CONNECTION_LOST || waker_is_stopped(connection->waker))
            return false;
    }
    if (!subscription_take_reply(subscription, connection))
        return false;
    print_line(stderr, "picket: watching %s (%s kernel) after event %llu",
               subscriber->options.address, connection->kernel,
               (unsigned long long)subscription->cursor.after);
    doubt_filters(subscriber, &connection->message);
    return true;
}

bool subscriber_start(struct subscriber *subscriber)
{
    subscriber->subscription = (struct subscription){.pack_filters = pack_filters,
                                                     .on_event = on_event,
                                                     .on_gap = on_gap,
                                                     .on_snapshot = on_snapshot,
                                                     .context = subscriber,
                                                     .wants_backlog = true,
                                                     .cursor = subscriber->event_cursor};
    if (!remote_connect(&subscriber->client_connection, &subscriber->options))
        return false;
    if (subscribe(subscriber))
        return true;
    command_fail("cannot watch: %s", subscriber->client_connection.failure.text);
    return false;
}

static void plan_retry(struct subscriber *subscriber)
{
    client_connection_close(&subscriber->client_connection);
    subscriber->retry_at =
        platform_seconds() + client_connection_backoff_seconds(subscriber->failures++);
}

static bool reconnect(struct subscriber *subscriber, double deadline)
{
    platform_await(PLATFORM_NO_SOCKET, 0, subscriber->options.waker,
                   fmin(subscriber->retry_at, deadline));
    if (platform_seconds() < subscriber->retry_at ||
        (client_connection_open(&subscriber->client_connection, &subscriber->options) &&
         subscribe(subscriber)))
        return true;
    plan_retry(subscriber);
    if (subscriber->client_connection.is_fatal)
        command_fail("cannot watch: %s", subscriber->client_connection.failure.text);
    return !subscriber->client_connection.is_fatal;
}

static void listen_once(struct subscriber *subscriber, double deadline)
{
    struct client_connection *connection = &subscriber->client_connection;
    struct subscription *subscription = &subscriber->subscription;
    if (subscription_is_due(subscription))
        subscription_request(subscription, connection);
    enum client_connection_result result = client_connection_read(connection, deadline);
    if (result == CLIENT_CONNECTION_PUSH) {
        subscription_take_push(subscription, &connection->message);
        subscriber->failures = 0;
    } else if (result == CLIENT_CONNECTION_LOST ||
               (result == CLIENT_CONNECTION_REPLY &&
                !subscription_take_reply(subscription, connection))) {
        event_printer_contact_lost(&subscriber->printer, subscriber->options.address,
                                   connection->failure.text);
        plan_retry(subscriber);
    }
}

bool subscriber_flush(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    if (errno != EPIPE)
        command_fail("cannot write the output: %s", strerror(errno));
    return false;
}

bool subscriber_past(struct subscriber *subscriber, uint64_t seq)
{
    while (subscriber->subscription.cursor.after < seq && subscriber->client_connection.is_open &&
           !waker_is_stopped(subscriber->options.waker))
        listen_once(subscriber, INFINITY);
    return subscriber_flush();
}

bool subscriber_until(struct subscriber *subscriber, double deadline)
{
    for (;;) {
        if (!subscriber_flush())
            return false;
        if (waker_is_stopped(subscriber->options.waker) || platform_seconds() >= deadline)
            return true;
        if (subscriber->client_connection.is_open)
            listen_once(subscriber, deadline);
        else if (!reconnect(subscriber, deadline))
            return false;
    }
}
