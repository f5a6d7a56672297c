#include "daemon/core/server.h"

#include <signal.h>
#include <stdlib.h>

#include "daemon/os/clock.h"
#include "daemon/os/log.h"
#include "daemon/store/folder.h"
#include "lib/engine/restore.h"

/* The loop ticks far more often than this, so a longer silence of its own is a stall. */
static const double stall_seconds = 0.25;

/* Calls a hook on each service that is running and has it. */
#define EACH_SERVICE(server, hook)                                                                 \
    for (size_t i = 0; services[i]; i++)                                                           \
        if ((server)->service_states[i] && services[i]->hook)                                      \
    services[i]->hook((server)->service_states[i])

double server_now(struct server *server)
{
    double now = clock_seconds();
    double elapsed = now - server->last_awake;
    if (server->store.failure)
        server->seconds_lost += elapsed;
    else if (elapsed > stall_seconds)
        server->seconds_lost += elapsed - SERVER_TICK_MS / 1e3;
    server->last_awake = now;
    server->step_ms = clock_unix_ms();
    return now - server->seconds_lost;
}

bool server_takes_steps(const struct server *server)
{
    return !server->is_stopping && !server->store.failure;
}

void *server_service(const struct server *server, const struct service *service)
{
    for (size_t i = 0; services[i]; i++)
        if (services[i] == service)
            return server->service_states[i];
    return NULL;
}

static const struct zone_file *zones_for(void *context, const char *world)
{
    return catalog_zones_for(((struct server *)context)->catalog, world);
}

static void on_event(void *context, const struct event *event)
{
    struct server *server = context;
    server->tally.events[event->type]++;
    store_add(&server->store, event, event->world ? server->step_ms : clock_unix_ms());
    if (event->type == EVENT_ONLINE)
        log_info("world \"%s\" is online", event->world);
    if (event->type == EVENT_OFFLINE && event->reason != REASON_HANDOVER)
        log_warn("world \"%s\" is offline: it has sent nothing for %g s", event->world,
                 server->settings->offline_after);
}

static void apply_settings(struct server *server)
{
    const struct settings *settings = server->settings;
    const struct limit_settings *limits = &settings->limits;
    log_set_threshold((enum severity)settings->log);
    store_set_retention(&server->store, settings->retain.days, settings->retain.megabytes);
    engine_configure(server->engine,
                     (struct engine_limits){limits->entities, limits->presences,
                                            limits->step_events, limits->worlds},
                     settings->offline_after);
}

static void warn_of_fixed(const char *key, const char *old, const char *new,
                          struct problems *problems)
{
    if (!text_equal(text_of(old), text_of(new)))
        problems_warn(problems, (struct place){0}, "a change of `%s` takes a restart", key);
}

bool server_accepts(struct server *server, const struct settings *settings,
                    struct problems *problems)
{
    problems->file = server->options.sources.daemon_file;
    if (server->is_exposed && settings->token_count == 0 && !server->options.is_insecure)
        return problems_error(problems, (struct place){0},
                              "the daemon listens beyond loopback, so it needs tokens");
    warn_of_fixed("listen", server->settings->listen, settings->listen, problems);
    warn_of_fixed("http", server->settings->http, settings->http, problems);
    warn_of_fixed("data", server->settings->data, settings->data, problems);
    warn_of_fixed("nats.url", server->settings->nats.url, settings->nats.url, problems);
    warn_of_fixed("nats.node", server->settings->nats.node, settings->nats.node, problems);
    warn_of_fixed("nats.credentials", server->settings->nats.credentials,
                  settings->nats.credentials, problems);
    for (size_t i = 0; services[i]; i++)
        if (server->service_states[i] && services[i]->check &&
            !services[i]->check(server->service_states[i], settings, problems))
            return false;
    return true;
}

void server_adopt(struct server *server, struct catalog *catalog, struct problems *problems)
{
    server->catalog = catalog;
    server->settings = catalog->settings;
    apply_settings(server);
    problems->file = NULL;
    engine_reload(server->engine, server_now(server), problems);
    EACH_SERVICE(server, reload);
}

static void stop_services(struct server *server)
{
    if (server->are_services_stopped)
        return;
    server->are_services_stopped = true;
    uv_unref((uv_handle_t *)&server->tick);
    EACH_SERVICE(server, stop);
}

static void on_last_commit(struct waiter *waiter)
{
    stop_services(OWNER_OF(waiter, struct server, last_commit));
}

static void stop(struct server *server)
{
    if (server->is_stopping)
        return;
    server->is_stopping = true;
    store_stop(&server->store);
    server->last_commit.ticket = store_ticket(&server->store);
    store_wait(&server->store, &server->last_commit);
}

static void on_signal(uv_signal_t *handle, int number)
{
    struct server *server = handle->data;
    if (number == SIGHUP) {
        reloader_ask(&server->reloader, NULL);
    } else {
        log_info("stopping");
        /* Stored cursors move on a tick, and the last commit should hold the newest. */
        EACH_SERVICE(server, tick);
        stop(server);
    }
}

static void on_tick(uv_timer_t *timer)
{
    struct server *server = OWNER_OF(timer, struct server, tick);
    double now = server_now(server);
    if (server_takes_steps(server)) {
        engine_tick(server->engine, now);
        store_tick(&server->store);
    }
    if (server->is_stopping && server->store.failure)
        stop_services(server);
    reloader_tick(&server->reloader);
    EACH_SERVICE(server, tick);
}

static void start_handles(struct server *server)
{
    static const int numbers[COUNT_OF(server->signals)] = {SIGTERM, SIGINT, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        server->signals[i].data = server;
        uv_signal_init(&server->loop, &server->signals[i]);
        uv_signal_start(&server->signals[i], on_signal, numbers[i]);
        uv_unref((uv_handle_t *)&server->signals[i]);
    }
    uv_timer_init(&server->loop, &server->tick);
    uv_timer_start(&server->tick, on_tick, SERVER_TICK_MS, SERVER_TICK_MS);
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
    log_info("ready");
    return true;
}

/* Returns whether the store is open and the engine restored. */
static bool restore(struct server *server, const char *folder, struct problems *problems)
{
    struct buffer state = {0};
    bool is_open = store_open(&server->store, &server->loop, folder, &state, problems);
    server->last_awake = clock_seconds();
    if (is_open)
        apply_settings(server);
    bool is_restored = is_open && restore_engine(server->engine, buffer_text(&state),
                                                 server->store.stored_seq, server_now(server));
    buffer_free(&state);
    if (is_open && !is_restored) {
        problems_error(problems, (struct place){0}, "the journal's stored state is damaged");
        store_close(&server->store);
    }
    return is_restored;
}

static void serve(struct server *server, struct watchlist watched, struct problems *problems)
{
    size_t service_count = 0;
    while (services[service_count])
        service_count++;
    server->service_states = memory_new(service_count, sizeof *server->service_states);
    server->draughtsman = worker_new(&server->loop);
    reloader_init(&server->reloader, server, watched);
    store_attach(&server->store, server->engine);
    start_handles(server);
    if (!start_services(server, problems))
        stop(server);
    uv_run(&server->loop, UV_RUN_DEFAULT);

    if (server->store.failure)
        problems_error(problems, (struct place){0}, "%s; the last steps were never acknowledged",
                       server->store.failure);
    EACH_SERVICE(server, release);
    free(server->service_states);
    for (size_t i = 0; i < COUNT_OF(server->signals); i++)
        uv_close((uv_handle_t *)&server->signals[i], NULL);
    uv_close((uv_handle_t *)&server->tick, NULL);
    reloader_close(&server->reloader);
    worker_free(server->draughtsman);
    store_close(&server->store);
}

static bool run_with_catalog(struct server *server, struct watchlist watched)
{
    struct problems problems = {0};
    const char *given = server->options.data ? server->options.data : server->settings->data;
    char *folder = folder_choose(given);
    server->engine = engine_new(&(struct engine_options){.kernel = server->options.kernel,
                                                         .zones_for = zones_for,
                                                         .on_event = on_event,
                                                         .context = server});
    if (!folder)
        problems_error(&problems, (struct place){0}, "HOME is not set: give --data");
    if (folder && restore(server, folder, &problems)) {
        log_info("journal %s in %s, up to event %ju; kernel %s", server->store.journal_name, folder,
                 (uintmax_t)server->store.stored_seq, kernel_name(server->options.kernel));
        serve(server, watched, &problems);
    } else {
        watchlist_free(&watched);
    }
    problems_print(&problems, stderr);
    bool succeeded = problems.errors == 0;
    problems_free(&problems);
    engine_free(server->engine);
    free(folder);
    return succeeded;
}

bool server_run(const struct server_options *options)
{
    /* A closed socket or a full disk must be an error to handle, not the end of the process. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    struct server server = {.options = *options};
    struct watchlist watched = {0};
    struct problems problems = {0};
    server.catalog = catalog_load(options->sources, &watched, &problems);
    if (server.catalog)
        log_problems(&problems);
    else
        problems_print(&problems, stderr);
    problems_free(&problems);
    if (!server.catalog) {
        watchlist_free(&watched);
        return false;
    }
    server.settings = server.catalog->settings;
    uv_loop_init(&server.loop);
    bool succeeded = run_with_catalog(&server, watched);
    uv_run(&server.loop, UV_RUN_DEFAULT);
    uv_loop_close(&server.loop);
    catalog_free(server.catalog);
    return succeeded;
}
