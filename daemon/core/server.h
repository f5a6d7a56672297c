/* The daemon: one loop that owns the engine, the store and the services around them. */
#ifndef DAEMON_CORE_SERVER_H
#define DAEMON_CORE_SERVER_H

#include "daemon/core/reloader.h"
#include "daemon/core/service.h"
#include "daemon/store/store.h"
#include "proto/refusal.h"

#define SERVER_TICK_MS 50

/* From the command line. What is not NULL goes before the daemon file. */
struct server_options {
    struct sources sources;
    const char *listen, *http, *data;
    bool is_insecure;
    const struct kernel *kernel;
};

/* Counts since the daemon started. */
struct tally {
    uint64_t positions;
    uint64_t rejected_rows[ROW_FAULT_COUNT];
    uint64_t events[EVENT_TYPE_COUNT];
    uint64_t refusals[CODE_COUNT];
    uint64_t lagging_disconnections;
    struct histogram batch_seconds;
};

struct gate;

struct server {
    uv_loop_t loop;
    struct server_options options;
    struct catalog *catalog;
    const struct settings *settings; /* the catalog's */
    struct engine *engine;
    struct store store;
    struct reloader reloader;
    struct worker *draughtsman; /* works out lines for drawing */
    struct tally tally;
    struct gate *gate; /* a service may set one; see ops/gate.h */

    /* Kept by every listener together, against the limits. */
    size_t connections, buffered_bytes;
    bool is_exposed; /* some listener is beyond loopback */

    bool is_stopping, are_services_stopped;
    void **service_states;
    uv_timer_t tick;
    uv_signal_t signals[3];
    struct waiter last_commit;
    double last_awake, seconds_lost;
    uint64_t step_ms; /* the `at` of the step under way */
};

/* Serves until SIGTERM or SIGINT. Returns false, after saying why on standard error, if it could
 * not start or could not store its last state. */
bool server_run(const struct server_options *options);

/* The engine's `now`, for a step that is about to be taken. It stands still while the daemon is
 * stalled or cannot store, for no game could have been heard then. */
double server_now(struct server *server);

bool server_takes_steps(const struct server *server);

/* The state that a service's start() gave; NULL if it gave none. */
void *server_service(const struct server *server, const struct service *service);

/* For the reloader: whether new settings may be put in force, and doing so. The catalog from before
 * is then the caller's. Both may add warnings. */
bool server_accepts(struct server *server, const struct settings *settings,
                    struct problems *problems);
void server_adopt(struct server *server, struct catalog *catalog, struct problems *problems);

#endif
