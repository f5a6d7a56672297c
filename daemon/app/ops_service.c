/* Wires up the ops. Its state is the struct op_context. */
#include <stdlib.h>

#include "daemon/app/server.h"
#include "daemon/ops/op_context.h"

static bool start(struct server *server, void **state, struct problems *problems)
{
    (void)problems;
    struct op_context *ops = *state = server->ops = memory_new(1, sizeof *ops);
    ops->engine = server->engine;
    ops->journal = &server->journal;
    ops->clock = &server->clock;
    ops->config = server->live_config;
    ops->kernel = server->options.kernel;
    op_context_init(ops, &server->loop);
    return true;
}

static void on_event(void *state, const struct event *event, uint64_t at_ms)
{
    (void)at_ms;
    world_seqs_note(&((struct op_context *)state)->world_seqs, event);
}

static void tick(void *state)
{
    op_context_tick(state);
}

static void before_stop(void *state)
{
    op_context_stop(state);
}

static void release(void *state)
{
    op_context_close(state);
    free(state);
}

const struct service ops_service = {.start = start,
                                    .event = on_event,
                                    .tick = tick,
                                    .before_stop = before_stop,
                                    .release = release};
