/* All that the fleet's decisions know of the outside. The daemon and nats/ fill these in, and so
 * does the simulation in tests/fleet. */
#ifndef DAEMON_FLEET_PORTS_H
#define DAEMON_FLEET_PORTS_H

#include "lib/codec/pack.h"
#include "lib/engine/engine.h"
#include "proto/refusal.h"

/* How often each node stores its report in the bucket. */
#define FLEET_REPORT_SECONDS 3

struct fleet_time {
    double seconds; /* above 0, on a clock that never runs backward */
    uint64_t unix_ms;
};

/* The daemon that is this node. A `call` is one of its requests, which it has parked. */
struct fleet_host {
    void *context;
    struct engine *engine;
    const char *node, *journal; /* names, which outlast the fleet */
    bool is_restored;           /* the journal was a backup until this start */

    /* The engine's `now`, for a step that is about to be taken. */
    double (*step_now)(void *context);
    bool (*takes_steps)(void *context);
    double (*offline_after)(void *context);
    /* Adds each world pattern with the digest of its zone file. */
    void (*pack_zone_digests)(void *context, struct pack_open *map);

    bool (*is_abandoned)(void *call);
    /* Tries an edit on another engine. Returns false if it is refused, which then stands. */
    bool (*dry_run)(void *call, struct engine *engine);
    /* Serves the call, or refuses it unless `refusal` is NULL. Returns whether it took effect. The
     * client's next request may reach the fleet before this returns. */
    bool (*release)(void *call, const struct refusal *refusal);
};

/* What is sent to NATS. Neither function calls the fleet before it returns. */
struct fleet_network {
    void *context;
    /* Replaces a world's record if it still has `revision`, which is 0 for none. With an empty
     * `value`, only reads it. Either way, fleet_on_kv_result() follows within seconds. */
    void (*send_record)(void *context, const char *world, uint64_t revision, struct text value);
    /* Asks a node for a world's game_status. An answer goes to fleet_on_answer(). */
    void (*ask)(void *context, struct text node, const char *world);
};

enum write_result {
    WRITE_NOT_STORED, /* another node wrote first, or it was never sent */
    WRITE_STORED,
    WRITE_UNKNOWN, /* it was sent, and no answer came */
};

struct kv_result {
    enum write_result write;
    bool was_read;     /* the bucket's leader gave `value`, which is empty if it has none */
    uint64_t revision; /* of what was stored or read */
    struct text value;
    const char *error; /* NULL unless NATS failed */
};

/* A request that has to wait for the fleet. */
struct fleet_request {
    void *call;
    double connected_at; /* when its connection was opened, by fleet_time's seconds */
    bool is_plain_reset; /* a game's own op, which an outage must not refuse */
    bool is_removal;     /* an edit that the bound on a world's edits must not refuse */
    bool has_time;       /* these three are a batch's */
    double time;
    struct text run;
};

#endif
