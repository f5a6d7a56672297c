/* One world as this node knows it: its deed in the bucket, and the requests that wait on that.
 *
 * What a world needs next follows from the deed and the engine alone, and tenancy_advance() works
 * it out afresh each time. So a lost reply, an outage and a restart need no handling of their own.
 */
#ifndef DAEMON_FLEET_TENANCY_H
#define DAEMON_FLEET_TENANCY_H

#include "daemon/fleet/deed.h"
#include "daemon/fleet/fleet.h"
#include "lib/engine/transfer.h"

/* A request that is held back. Times here are by clock_seconds(). */
struct hold {
    struct link link;
    struct call *call;
    double since;
    bool is_plain_reset; /* a game's own op, which an outage must not refuse */
    bool has_time;       /* these three are a batch's */
    double time;
    struct buffer run;
};

struct tenancy {
    struct fleet *fleet;
    char *name;
    struct link in_fleet, in_active;
    struct link batches, edits; /* holds, oldest first */
    bool is_advancing, is_stirred, is_with_clerk;

    uint64_t revision; /* of the deed; 0 while the bucket has none */
    struct buffer deed_bytes;
    struct deed deed;
    double read_at; /* when the bucket's leader was last asked for it, and answered */
    bool is_compared;
    uint64_t compared_changes;

    double heard_at, pace; /* of batches served here */
    double lost_at;        /* when it was handed over */
    bool was_away;         /* the last batch that named a journal named another node's */

    /* The latest epoch begun here that the deed neither grants nor outbids. It is kept here since
     * the engine may forget a world that has gone offline. */
    struct unsettled {
        struct link link;
        uint64_t epoch;     /* 0 if there is none */
        uint64_t after_seq; /* no event up to this one is of such an epoch */
    } unsettled;

    struct inquiry {
        double asked_at, answered_at;
        struct buffer answer;
    } inquiry;

    /* An edit that is being stored, or was refused and may have been stored all the same. */
    struct amendment {
        struct hold *hold; /* NULL once it has been answered */
        bool is_in_doubt;
        uint64_t revision, edition; /* that it replaces, and that it writes */
    } amendment;
};

void tenancy_init_all(struct fleet *fleet);
void tenancy_free_all(struct fleet *fleet);
void tenancy_tick_all(struct fleet *fleet);

/* For a bucket that has been made anew. */
void tenancy_forget_deeds(struct fleet *fleet);

/* The fleet's gate. */
bool tenancy_stops(struct gate *gate, struct call *call);

/* Finds or adds one. It lasts at least until the next tick. */
struct tenancy *tenancy_for(struct fleet *fleet, const char *name);

/* Takes a deed, unless a later one is known. */
void tenancy_learn(struct tenancy *tenancy, uint64_t revision, struct text deed);

void tenancy_advance(struct tenancy *tenancy);

/* NULL if the engine does not hold it. */
const struct world *tenancy_world(const struct tenancy *tenancy);

/* How the game stands here. It borrows from the world. */
struct pulse tenancy_pulse(const struct tenancy *tenancy);

/* NULL if there is none. */
struct hold *hold_first(const struct link *holds);

/* Frees the hold, and does as call_release(). */
bool hold_release(struct hold *hold);

#endif
