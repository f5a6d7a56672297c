/* Wires up the webhooks, and writes their metrics. */
#include <stdlib.h>

#include "daemon/app/metrics_text.h"
#include "daemon/app/server.h"
#include "daemon/ops/op_context.h"
#include "daemon/webhooks/webhooks.h"

static bool start(struct server *server, void **state, struct problems *problems)
{
    (void)problems;
    *state = webhooks_start(&server->loop, &server->journal, server->engine, server->live_config);
    server->ops->webhooks = webhooks_op_hooks(*state);
    return true;
}

static void reload(void *state)
{
    webhooks_reload(state);
}

static void tick(void *state)
{
    webhooks_tick(state);
}

static void stop(void *state)
{
    webhooks_stop(state);
}

/* A run-time webhook's name comes from a client, so those are counted together. */
static void write_metrics(void *state, struct metrics_text *out)
{
    struct delivery_status status;
    metrics_begin(out, "webhook_backlog_events", "gauge", "Stored events past a webhook's cursor.");
    for (size_t i = 0; webhooks_file_status(state, i, &status); i++)
        metrics_labelled(out, "webhook", status.name, status.backlog);
    metrics_begin(out, "webhook_failures_total", "counter", "Attempts at delivery that failed.");
    for (size_t i = 0; webhooks_file_status(state, i, &status); i++)
        metrics_labelled(out, "webhook", status.name, status.failures);

    struct world_webhook_counts counts = webhooks_run_time_counts(state);
    metrics_begin(out, "run_time_webhooks", "gauge", "Webhooks that games have set.");
    metrics_labelled(out, "state", "working", counts.working);
    metrics_labelled(out, "state", "failing", counts.failing);
}

const struct service webhooks_service = {
    .start = start,
    .reload = reload,
    .tick = tick,
    .write_metrics = write_metrics,
    .stop = stop,
    .release = free,
};
