#include "daemon/webhooks/world_webhooks.h"

#include <stdlib.h>

#include "daemon/settings/webhooks_url.h"
#include "daemon/util/log.h"
#include "daemon/webhooks/restore_notices.h"
#include "lib/engine/edits/named_values.h"

struct webhook_world {
    struct delivery_world turns;
    struct map webhooks;
    char name[];
};

struct world_webhook {
    struct webhook_settings settings;
    struct delivery *delivery;
    struct arena arena;
};

static struct text world_key(const void *world)
{
    return text_of(((const struct webhook_world *)world)->name);
}

static struct text webhook_key(const void *webhook)
{
    return text_of(((const struct world_webhook *)webhook)->settings.name);
}

static struct world_webhook *find(const struct world_webhooks *webhooks, const char *world_name,
                                  const char *name)
{
    const struct webhook_world *world = map_find(&webhooks->worlds, text_of(world_name));
    return world ? map_find(&world->webhooks, text_of(name)) : NULL;
}

static struct webhook_world *use_world(struct world_webhooks *webhooks, const char *name)
{
    struct webhook_world *world = map_find(&webhooks->worlds, text_of(name));
    if (world)
        return world;
    size_t bytes = strlen(name) + 1;
    world = memory_new(1, sizeof *world + bytes);
    world->turns.name = memcpy(world->name, name, bytes);
    world->webhooks.key_of = webhook_key;
    map_add(&webhooks->worlds, world);
    return world;
}

static void free_webhook(struct world_webhook *webhook)
{
    delivery_free(webhook->delivery);
    arena_free(&webhook->arena);
    free(webhook);
}

static void free_world(struct webhook_world *world)
{
    size_t iter = 0;
    for (struct world_webhook *webhook; (webhook = map_next(&world->webhooks, &iter));)
        free_webhook(webhook);
    map_free(&world->webhooks);
    free(world);
}

/* The list may have been narrowed since the webhook was set, or be another at this node. */
static void renew(const struct world_webhooks *webhooks, struct world_webhook *webhook)
{
    const struct settings_names *allowed = &webhooks->config->settings->webhook_urls;
    struct arena scratch = {0};
    if (webhook_url_within(webhook->settings.url, allowed->items, allowed->count, &scratch))
        delivery_renew(webhook->delivery, &webhook->settings);
    else
        delivery_halt(webhook->delivery, "its URL is not under the daemon's webhook_urls");
    arena_free(&scratch);
}

/* Returns NULL, after logging why, if this release cannot use it. */
static struct world_webhook *read_webhook(const struct named_value *named)
{
    struct world_webhook *webhook = memory_new(1, sizeof *webhook);
    struct problems problems = {0};
    if (!webhook_settings_read(named->value, &webhook->arena, &webhook->settings, &problems)) {
        log_error("webhook \"%s\" of world \"%s\" is not sent anything: %s", named->name,
                  named->world, problems_first_error(&problems));
        free_webhook(webhook);
        webhook = NULL;
    }
    problems_free(&problems);
    return webhook;
}

/* A new webhook starts after `seq`. One that is replaced goes on from its cursor. */
static void follow_value(struct world_webhooks *webhooks, const struct named_value *named,
                         uint64_t seq)
{
    struct journal *journal = webhooks->context->router.journal;
    struct webhook_world *world = use_world(webhooks, named->world);
    struct world_webhook *old = map_find(&world->webhooks, text_of(named->name));
    if (old) {
        map_remove(&world->webhooks, old);
        free_webhook(old);
    }
    char *cursor_name =
        memory_format("run-time webhook %zu %s %s", strlen(world->name), world->name, named->name);
    struct world_webhook *new = named->value ? read_webhook(named) : NULL;
    if (new) {
        journal_cursor(journal, cursor_name, seq);
        new->delivery = delivery_new(webhooks->context, &new->settings, &world->turns, cursor_name);
        map_add(&world->webhooks, new);
        renew(webhooks, new);
    } else if (!named->value) {
        journal_remove_cursor(journal, cursor_name);
        restore_notice_set_due(journal, cursor_name, false);
    }
    free(cursor_name);
    if (world->webhooks.count == 0) {
        map_remove(&webhooks->worlds, world);
        free_world(world);
    }
}

static void on_stored(void *context, const struct named_value *named)
{
    struct world_webhooks *webhooks = context;
    follow_value(webhooks, named, webhooks->context->router.journal->stored_seq);
}

static void on_change(void *context, const struct named_value *named)
{
    struct world_webhooks *webhooks = context;
    follow_value(webhooks, named, engine_seq(webhooks->engine));
}

static struct webhook_progress progress(struct webhook_op_hooks *hooks, const char *world,
                                        const char *name)
{
    const struct world_webhook *webhook =
        find(CONTAINER_OF(hooks, struct world_webhooks, op_hooks), world, name);
    if (!webhook)
        return (struct webhook_progress){0};
    struct delivery_status status = delivery_status(webhook->delivery);
    return (struct webhook_progress){delivery_queued(webhook->delivery), status.failures,
                                     status.last_error};
}

static void retry(struct webhook_op_hooks *hooks, const char *world, const char *name)
{
    struct world_webhooks *webhooks = CONTAINER_OF(hooks, struct world_webhooks, op_hooks);
    struct world_webhook *webhook = find(webhooks, world, name);
    if (webhook)
        renew(webhooks, webhook);
}

static void forget(struct webhook_op_hooks *hooks)
{
    deliveries_forget(CONTAINER_OF(hooks, struct world_webhooks, op_hooks)->context);
}

void world_webhooks_start(struct world_webhooks *webhooks)
{
    webhooks->op_hooks = (struct webhook_op_hooks){progress, retry, forget};
    webhooks->worlds.key_of = world_key;
    named_values_visit(webhooks->engine, NULL, WEBHOOK_VALUE_KIND, on_stored, webhooks);
    named_values_listen(webhooks->engine, WEBHOOK_VALUE_KIND, on_change, webhooks);
}

void world_webhooks_reload(struct world_webhooks *webhooks)
{
    size_t world_iter = 0;
    for (struct webhook_world *world; (world = map_next(&webhooks->worlds, &world_iter));) {
        size_t iter = 0;
        for (struct world_webhook *webhook; (webhook = map_next(&world->webhooks, &iter));)
            renew(webhooks, webhook);
    }
}

struct world_webhook_counts world_webhooks_count(const struct world_webhooks *webhooks)
{
    struct world_webhook_counts counts = {0};
    size_t world_iter = 0;
    for (struct webhook_world *world; (world = map_next(&webhooks->worlds, &world_iter));) {
        size_t iter = 0;
        for (struct world_webhook *webhook; (webhook = map_next(&world->webhooks, &iter));)
            ++*(delivery_status(webhook->delivery).last_error ? &counts.failing : &counts.working);
    }
    return counts;
}

void world_webhooks_stop(struct world_webhooks *webhooks)
{
    named_values_listen(webhooks->engine, WEBHOOK_VALUE_KIND, NULL, NULL);
    size_t iter = 0;
    for (struct webhook_world *world; (world = map_next(&webhooks->worlds, &iter));)
        free_world(world);
    map_free(&webhooks->worlds);
}
