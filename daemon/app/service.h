/* A part of the daemon, such as a listener, as the server sees it. Each is wired up in a file of
 * this folder, NAME_service.c, which hands the part what it needs of the server. Only `start` is
 * required. */
#ifndef DAEMON_APP_SERVICE_H
#define DAEMON_APP_SERVICE_H

#include "daemon/settings/settings.h"
#include "lib/engine/event.h"

#define SERVICES_MAX 8

struct metrics_text;
struct server;

struct service {
    /* For one that must hear the events of a start: the engine is made but not yet restored. It may
     * set `*state`, and is then released even if it is never started. */
    void (*open)(struct server *server, void **state);
    /* Sets `*state`, which the others are given, or leaves it NULL if the settings have no use for
     * the service. Returns false, with an error, to keep the daemon from starting. */
    bool (*start)(struct server *server, void **state, struct problems *problems);
    /* Every service has started. */
    void (*ready)(void *state);
    /* A reload has read these settings. Returns false, with an error, to keep the old ones, about
     * which it is then asked. An error with true tells of a file that stays as it was. */
    bool (*check)(void *state, const struct settings *settings, struct problems *problems);
    /* The server has new settings; the old ones last until this returns. */
    void (*reload)(void *state);
    /* The engine has made an event, in the midst of a step: do not call it. */
    void (*event)(void *state, const struct event *event, uint64_t at_ms);
    /* The engine is about to be ticked, at the time of the server's clock, and then has been. */
    void (*before_engine_tick)(void *state);
    void (*after_engine_tick)(void *state);
    /* Every STEP_CLOCK_TICK_MS, and when a signal asks the daemon to stop. */
    void (*tick)(void *state);
    /* Adds its own metrics. */
    void (*write_metrics)(void *state, struct metrics_text *out);
    /* The last commit is about to be made: finish any step that is under way. */
    void (*before_stop)(void *state);
    /* The last commit is over. Let go of every handle soon, so that the loop can end. */
    void (*stop)(void *state);
    /* The loop has ended. Services are released last first. */
    void (*release)(void *state);
};

extern const struct service ops_service, recorder_service, fleet_service, net_service, http_service,
    tcp_service, webhooks_service, systemd_service;

#endif
