#include "daemon/app/serve.h"

#include <stdlib.h>

#include "daemon/app/restart_only_settings.h"
#include "daemon/app/server.h"
#include "daemon/app/services.h"
#include "daemon/ops/sliced_reload.h"
#include "daemon/util/clock.h"
#include "daemon/util/log.h"
#include "daemon/util/start_and_signals.h"
#include "lib/engine/edits/edits.h"
#include "lib/engine/state/state_read.h"

/* Calls a hook on each service that is running and has it. */
#define EACH_SERVICE(server, hook)                                                                 \
    for (size_t i = 0; services[i]; i++)                                                           \
        if ((server)->service_states[i] && services[i]->hook)                                      \
    services[i]->hook((server)->service_states[i])

static const struct zone_file *zones_for(void *context, const char *world)
{
    return loaded_config_zones_for(((struct server *)context)->live_config->loaded, world);
}

static void on_event(void *context, const struct event *event)
{
    struct server *server = context;
    uint64_t at_ms = event->world ? server->clock.step_ms : clock_unix_ms();
    journal_add(&server->journal, event, at_ms);
    for (size_t i = 0; services[i]; i++)
        if (server->service_states[i] && services[i]->event)
            services[i]->event(server->service_states[i], event, at_ms);
    if (event->type == EVENT_ONLINE)
        log_info("world \"%s\" is online", event->world);
    if (event->type == EVENT_OFFLINE && event->reason != REASON_HANDOVER)
        log_warn("world \"%s\" is offline: it has sent nothing for %g s", event->world,
                 server->live_config->settings->offline_after);
}

static void apply_settings(struct server *server)
{
    const struct settings *settings = server->live_config->settings;
    const struct limit_settings *limits = &settings->limits;
    log_set_threshold((enum log_level)settings->log);
    journal_set_retention(&server->journal, settings->retain.days, settings->retain.megabytes);
    engine_configure(server->engine,
                     (struct engine_limits){limits->entities, limits->presences,
                                            limits->step_events, limits->worlds},
                     settings->offline_after);
    edits_set_budget(server->engine, limits->edit_megabytes << 20);
    step_clock_configure(&server->clock, settings->offline_after);
}

static bool accepts(void *context, const struct settings *settings, struct problems *problems)
{
    struct server *server = context;
    problems->file = server->options.sources.daemon_file;
    fixed_settings_warn(server->fixed, &server->options, settings, problems);
    for (size_t i = 0; services[i]; i++)
        if (server->service_states[i] && services[i]->check &&
            !services[i]->check(server->service_states[i], settings, problems))
            return false;
    return true;
}

static bool reload_worlds(void *context)
{
    return sliced_reload_go_on(((struct server *)context)->ops);
}

static bool after_swap(void *context, struct problems *problems)
{
    struct server *server = context;
    apply_settings(server);
    sliced_reload_begin(server->ops, problems);
    bool is_over = reload_worlds(server);
    EACH_SERVICE(server, reload);
    return is_over;
}

static void announce(void *context, const struct value *change)
{
    engine_announce(((struct server *)context)->engine, change);
}

static void stop_services(struct server *server)
{
    if (server->are_services_stopped)
        return;
    server->are_services_stopped = true;
    uv_unref((uv_handle_t *)&server->tick);
    EACH_SERVICE(server, stop);
}

static void on_last_commit(struct commit_waiter *waiter)
{
    stop_services(CONTAINER_OF(waiter, struct server, last_commit));
}

static void stop(struct server *server)
{
    if (server->journal.is_stopping)
        return;
    EACH_SERVICE(server, before_stop);
    reloader_stop(&server->reloader);
    journal_stop(&server->journal);
    server->last_commit.commit_id = journal_commit_id(&server->journal);
    journal_wait(&server->journal, &server->last_commit);
}

static void on_stop_request(void *context)
{
    struct server *server = context;
    log_info("stopping");
    /* Stored cursors move on a tick, and the last commit should hold the newest. */
    EACH_SERVICE(server, tick);
    stop(server);
}

static void on_reload_request(void *context)
{
    live_config_reload(((struct server *)context)->live_config, NULL);
}

static void on_tick(uv_timer_t *timer)
{
    struct server *server = CONTAINER_OF(timer, struct server, tick);
    double now = step_clock_now(&server->clock);
    if (step_clock_may_tick(&server->clock)) {
        EACH_SERVICE(server, before_engine_tick);
        engine_tick(server->engine, now);
        EACH_SERVICE(server, after_engine_tick);
    }
    if (!server->journal.is_stopping)
        journal_tick(&server->journal);
    else if (server->journal.failure)
        stop_services(server);
    /* A journal that had to be written back may have lost the copies of zone files beside it. */
    if (server->journal_generation != server->journal.file_generation) {
        server->journal_generation = server->journal.file_generation;
        live_config_reload(server->live_config, NULL);
    }
    reloader_tick(&server->reloader);
    EACH_SERVICE(server, tick);
}

static void start_handles(struct server *server)
{
    process_listen(&server->loop,
                   (struct process_requests){on_stop_request, on_reload_request, server});
    uv_timer_init(&server->loop, &server->tick);
    uv_timer_start(&server->tick, on_tick, STEP_CLOCK_TICK_MS, STEP_CLOCK_TICK_MS);
    server->last_commit.done = on_last_commit;
    list_init(&server->last_commit.link);
}

static bool start_services(struct server *server, struct problems *problems)
{
    for (size_t i = 0; services[i]; i++) {
        problems->file = NULL;
        if (!services[i]->start(server, &server->service_states[i], problems))
            return false;
    }
    EACH_SERVICE(server, ready);
    process_announce_ready();
    log_info("ready");
    return true;
}

static void serve(struct server *server, struct problems *problems)
{
    log_info("journal %s in %s, up to event %ju; kernel %s", server->journal.journal_name,
             server->data_dir, (uintmax_t)server->journal.stored_seq,
             kernel_name(server->options.kernel));
    reloader_start(&server->reloader, &server->loop,
                   (struct reload_hooks){server, accepts, after_swap, reload_worlds, announce});
    start_handles(server);
    /* The services that did start must not meet a client, for they count on the others. */
    if (!start_services(server, problems)) {
        stop(server);
        stop_services(server);
    }
    uv_run(&server->loop, UV_RUN_DEFAULT);

    problems->file = server->data_dir;
    if (server->journal.failure)
        problems_error(problems, (struct place){0}, "%s; the last steps were never acknowledged",
                       server->journal.failure);
    process_stop_listening();
    uv_close((uv_handle_t *)&server->tick, NULL);
}

static void restore_and_serve(struct server *server, struct problems *problems)
{
    struct buffer state = {0};
    if (!journal_open(&server->journal, &server->loop, server->data_dir, &state, problems))
        return;
    step_clock_init(&server->clock, &server->journal, server->engine);
    apply_settings(server);
    for (size_t i = 0; services[i]; i++)
        if (services[i]->open)
            services[i]->open(server, &server->service_states[i]);
    bool is_restored =
        state_read_engine(server->engine, buffer_text(&state), server->journal.stored_seq,
                          step_clock_now(&server->clock));
    buffer_free(&state);
    if (!is_restored)
        problems_error(problems, (struct place){0}, "the journal's stored state is damaged");
    else if (journal_attach(&server->journal, server->engine, problems))
        serve(server, problems);
    for (size_t i = SERVICES_MAX; i-- > 0;)
        if (server->service_states[i] && services[i]->release)
            services[i]->release(server->service_states[i]);
    journal_close(&server->journal);
}

bool server_run(const struct server_options *options)
{
    process_ignore_signals();
    struct server server = {
        .options = *options, .live_config = &server.reloader.live, .services = services};
    struct problems problems = {0};
    uv_loop_init(&server.loop);
    if (reloader_load(&server.reloader, &server.options, &problems)) {
        server.data_dir = server.reloader.data_dir;
        server.fixed = fixed_settings_new(&server.options, server.live_config->settings);
        server.engine = engine_new(&(struct engine_options){.kernel = options->kernel,
                                                            .zones_for = zones_for,
                                                            .on_event = on_event,
                                                            .context = &server});
        restore_and_serve(&server, &problems);
        engine_free(server.engine);
        fixed_settings_free(server.fixed);
    }
    problems_print(&problems, stderr);
    bool has_succeeded = problems.errors == 0;
    problems_free(&problems);
    reloader_free(&server.reloader);
    uv_run(&server.loop, UV_RUN_DEFAULT);
    uv_loop_close(&server.loop);
    return has_succeeded;
}
