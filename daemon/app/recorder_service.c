/* Hands the recorder the engine's events and ticks. The ops give it the rest. */
#include <stdlib.h>

#include "daemon/app/metrics_text.h"
#include "daemon/app/server.h"
#include "daemon/ops/op_context.h"
#include "daemon/recorder/recorder.h"

struct recorder_wiring {
    struct server *server;
    struct recorder *recorder;
};

static void configure(const struct recorder_wiring *wiring)
{
    struct retain_settings limits = wiring->server->live_config->settings->record;
    if (limits.days == 0 && wiring->server->options.records)
        limits = SETTINGS_RECORD_DEFAULT;
    recorder_configure(wiring->recorder, limits.days, limits.megabytes);
}

static void open_recorder(struct server *server, void **state)
{
    struct recorder_wiring *wiring = memory_new(1, sizeof *wiring);
    wiring->server = server;
    wiring->recorder = recorder_new(&server->loop, server->data_dir, server->engine);
    configure(wiring);
    *state = wiring;
}

static bool start(struct server *server, void **state, struct problems *problems)
{
    (void)problems;
    server->ops->recorder = ((struct recorder_wiring *)*state)->recorder;
    return true;
}

static void on_event(void *state, const struct event *event, uint64_t at_ms)
{
    recorder_add_event(((struct recorder_wiring *)state)->recorder, event, at_ms);
}

static void before_tick(void *state)
{
    const struct recorder_wiring *wiring = state;
    const struct step_clock *clock = &wiring->server->clock;
    recorder_begin_all(wiring->recorder, clock->now, clock->step_ms);
}

static void after_tick(void *state)
{
    recorder_end_tick(((struct recorder_wiring *)state)->recorder);
}

static void after_reload(void *state)
{
    configure(state);
}

static void write_metrics(void *state, struct metrics_text *out)
{
    metrics_counter(out, "recording_gaps_total", "Times that a world's recording broke off.",
                    recorder_status(((struct recorder_wiring *)state)->recorder).gaps);
}

static void stop(void *state)
{
    recorder_stop(((struct recorder_wiring *)state)->recorder);
}

static void release(void *state)
{
    recorder_free(((struct recorder_wiring *)state)->recorder);
    free(state);
}

const struct service recorder_service = {
    .open = open_recorder,
    .start = start,
    .reload = after_reload,
    .event = on_event,
    .before_engine_tick = before_tick,
    .after_engine_tick = after_tick,
    .write_metrics = write_metrics,
    .stop = stop,
    .release = release,
};
