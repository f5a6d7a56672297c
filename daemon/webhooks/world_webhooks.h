/* The webhooks that games set at run time: a delivery for each one that the engine keeps. */
#ifndef DAEMON_WEBHOOKS_WORLD_WEBHOOKS_H
#define DAEMON_WEBHOOKS_WORLD_WEBHOOKS_H

#include "daemon/ops/webhooks.h"
#include "daemon/settings/live_config.h"
#include "daemon/webhooks/delivery.h"

/* Fill in the first group and zero the rest. */
struct world_webhooks {
    struct delivery_context *context;
    struct engine *engine;
    const struct live_config *config;

    struct webhook_op_hooks op_hooks;
    struct map worlds;
};

/* Starts on those that are stored, and follows every change from now on. */
void world_webhooks_start(struct world_webhooks *webhooks);

/* Holds each to `webhook_urls` as they are now, and tries again those that had halted. */
void world_webhooks_reload(struct world_webhooks *webhooks);

struct world_webhook_counts {
    size_t working, failing;
};

struct world_webhook_counts world_webhooks_count(const struct world_webhooks *webhooks);

/* Leaves their cursors. */
void world_webhooks_stop(struct world_webhooks *webhooks);

#endif
