#include "daemon/notify/webhooks.h"

#include <stdlib.h>

#include "daemon/notify/delivery.h"

extern const struct service webhooks_service;

struct webhooks {
    struct server *server;
    struct poster *poster;        /* NULL while there are no webhooks */
    struct delivery **deliveries; /* in the daemon file's order */
    size_t count;
};

static void tick(void *state)
{
    struct webhooks *webhooks = state;
    for (size_t i = 0; i < webhooks->count; i++)
        delivery_tick(webhooks->deliveries[i]);
}

/* One that a reload leaves as it was keeps its queue, its back-off and its POST under way. */
static struct delivery *take_delivery(struct webhooks *webhooks,
                                      const struct webhook_settings *settings,
                                      const struct cursor_key *key)
{
    for (size_t i = 0; i < webhooks->count; i++) {
        struct delivery *delivery = webhooks->deliveries[i];
        if (delivery && delivery_renew(delivery, settings, key)) {
            webhooks->deliveries[i] = NULL;
            return delivery;
        }
    }
    if (!webhooks->poster)
        webhooks->poster = poster_new(&webhooks->server->loop);
    return delivery_new(&webhooks->server->store, webhooks->poster, settings, key);
}

static void replace_deliveries(struct webhooks *webhooks, struct delivery **deliveries,
                               size_t count)
{
    for (size_t i = 0; i < webhooks->count; i++)
        delivery_free(webhooks->deliveries[i]);
    free(webhooks->deliveries);
    webhooks->deliveries = deliveries;
    webhooks->count = count;
    if (count == 0) {
        poster_free(webhooks->poster);
        webhooks->poster = NULL;
    }
}

static void follow_settings(void *state)
{
    struct webhooks *webhooks = state;
    struct server *server = webhooks->server;
    if (server->are_services_stopped)
        return;
    /* A changed filter must not be applied to events that the old one has passed over. */
    tick(webhooks);
    const struct webhook_settings *settings = server->settings->webhooks;
    size_t count = server->settings->webhook_count;
    struct cursor_key *keys = cursors_assign(&server->store, settings, count);
    struct delivery **deliveries = memory_new(count, sizeof *deliveries);
    for (size_t i = 0; i < count; i++)
        deliveries[i] = take_delivery(webhooks, &settings[i], &keys[i]);
    free(keys);
    replace_deliveries(webhooks, deliveries, count);
    tick(webhooks);
}

/* Events that starting gave are not stored yet, so even a new webhook gets them. */
static bool start(struct server *server, void **state, struct problems *problems)
{
    (void)problems;
    struct webhooks *webhooks = *state = memory_new(1, sizeof *webhooks);
    webhooks->server = server;
    follow_settings(webhooks);
    return true;
}

static void stop(void *state)
{
    replace_deliveries(state, NULL, 0);
}

const struct service webhooks_service = {
    .start = start,
    .reload = follow_settings,
    .tick = tick,
    .stop = stop,
    .release = free,
};

bool webhooks_status(const struct server *server, size_t index, struct webhook_status *status)
{
    const struct webhooks *webhooks = server_service(server, &webhooks_service);
    if (!webhooks || index >= webhooks->count)
        return false;
    *status = delivery_status(webhooks->deliveries[index]);
    return true;
}
