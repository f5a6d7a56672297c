#include "daemon/webhooks/webhooks.h"

#include <stdlib.h>

#include "daemon/webhooks/cursor_match.h"

struct webhooks {
    struct delivery_context context;
    const struct live_config *config;
    struct delivery **deliveries; /* in the daemon file's order */
    size_t count;
    struct world_webhooks run_time;
    bool is_stopped;
};

static struct text delivery_key(const void *delivery)
{
    return text_of(delivery_cursor_name(delivery));
}

/* One that a reload leaves as it was keeps its queue, its back-off and its POST under way. */
static void follow_daemon_file(struct webhooks *webhooks)
{
    struct map old = {.key_of = delivery_key};
    for (size_t i = 0; i < webhooks->count; i++)
        map_add(&old, webhooks->deliveries[i]);

    const struct settings *settings = webhooks->config->settings;
    const struct router *router = &webhooks->context.router;
    webhooks->count = settings->webhook_count;
    struct cursor_key *keys =
        cursors_assign(router->journal, router->salt, settings->webhooks, webhooks->count);
    free(webhooks->deliveries);
    webhooks->deliveries = memory_new(webhooks->count, sizeof *webhooks->deliveries);
    for (size_t i = 0; i < webhooks->count; i++) {
        struct delivery *delivery = map_find(&old, text_of(keys[i].name));
        if (delivery) {
            map_remove(&old, delivery);
            delivery_renew(delivery, &settings->webhooks[i]);
        } else {
            delivery = delivery_new(&webhooks->context, &settings->webhooks[i], NULL, keys[i].name);
        }
        webhooks->deliveries[i] = delivery;
    }
    free(keys);

    size_t iter = 0;
    for (struct delivery *gone; (gone = map_next(&old, &iter));)
        delivery_free(gone);
    map_free(&old);
    contact_prune(&webhooks->context.contact);
}

struct webhooks *webhooks_start(uv_loop_t *loop, struct journal *journal, struct engine *engine,
                                const struct live_config *config)
{
    struct webhooks *webhooks = memory_new(1, sizeof *webhooks);
    struct delivery_context *context = &webhooks->context;
    context->loop = loop;
    router_init(&context->router, journal);
    context->contact =
        (struct contact){.journal = journal, .engine = engine, .salt = context->router.salt};
    webhooks->config = config;
    webhooks->run_time =
        (struct world_webhooks){.context = context, .engine = engine, .config = config};
    follow_daemon_file(webhooks);
    world_webhooks_start(&webhooks->run_time);
    /* Each delivery has made its own note of a restore. */
    journal_remove_cursor(journal, CURSOR_OF_RESTORE);
    webhooks_tick(webhooks);
    return webhooks;
}

void webhooks_reload(struct webhooks *webhooks)
{
    if (webhooks->is_stopped)
        return;
    /* A changed filter must not be applied to events that the old one has passed over. */
    webhooks_tick(webhooks);
    follow_daemon_file(webhooks);
    world_webhooks_reload(&webhooks->run_time);
    webhooks_tick(webhooks);
}

void webhooks_tick(struct webhooks *webhooks)
{
    if (!webhooks->is_stopped)
        router_tick(&webhooks->context.router);
}

void webhooks_stop(struct webhooks *webhooks)
{
    webhooks->is_stopped = true;
    for (; webhooks->count > 0; webhooks->count--)
        delivery_free(webhooks->deliveries[webhooks->count - 1]);
    free(webhooks->deliveries);
    world_webhooks_stop(&webhooks->run_time);
    http_client_free(webhooks->context.client);
    router_close(&webhooks->context.router);
    contact_free(&webhooks->context.contact);
}

struct webhook_op_hooks *webhooks_op_hooks(struct webhooks *webhooks)
{
    return &webhooks->run_time.op_hooks;
}

struct world_webhook_counts webhooks_run_time_counts(const struct webhooks *webhooks)
{
    return world_webhooks_count(&webhooks->run_time);
}

bool webhooks_file_status(const struct webhooks *webhooks, size_t index,
                          struct delivery_status *status)
{
    if (index >= webhooks->count)
        return false;
    *status = delivery_status(webhooks->deliveries[index]);
    return true;
}
