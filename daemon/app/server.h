/* The daemon: one loop that owns the engine, the journal and the services around them. Only this
 * folder sees it; each service is handed the parts that it needs. */
#ifndef DAEMON_APP_SERVER_H
#define DAEMON_APP_SERVER_H

#include "daemon/app/reloader.h"
#include "daemon/app/service.h"
#include "daemon/journal/step_clock.h"

/* Services may use the first group of fields. */
struct server {
    uv_loop_t loop;
    struct server_options options;
    const char *data_dir;
    struct live_config *live_config;
    struct engine *engine;
    struct journal journal;
    struct step_clock clock;
    struct op_context *ops; /* each is set when its service starts */
    struct net *net;

    struct reloader reloader;
    struct fixed_settings *fixed;          /* those that it started with */
    const struct service *const *services; /* ends with NULL */
    void *service_states[SERVICES_MAX];
    bool are_services_stopped;
    unsigned journal_generation;
    uv_timer_t tick;
    struct commit_waiter last_commit;
};

#endif
