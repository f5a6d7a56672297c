/* One world as this node knows it: its record in the bucket, and the requests that wait on that. */
#ifndef DAEMON_FLEET_FLEET_WORLD_H
#define DAEMON_FLEET_FLEET_WORLD_H

#include "daemon/fleet/node_state.h"
#include "daemon/fleet/world_record.h"
#include "lib/engine/query.h"

struct parked_call {
    struct link link;
    struct fleet_request request; /* its `run` points into `run` */
    double since;
    char run[];
};

struct fleet_world;

/* Is given the record as it was sent. */
typedef void write_done_fn(struct fleet_world *world, enum write_result result,
                           const struct world_record *record);

struct fleet_world {
    struct fleet *fleet;
    char *name;
    struct link in_fleet, in_active;
    struct link batches, edits; /* parked calls, oldest first */
    bool is_advancing, needs_another_pass;

    /* With bytes but no revision, the bucket has lost the record and this is the last one seen. */
    uint64_t revision;
    struct buffer record_bytes;
    struct world_record record;
    uint64_t highest_epoch; /* of any record seen */
    double epoch_seen_at;   /* when the record's epoch last changed */
    double read_at;         /* when the bucket's leader was last asked for it, and answered */

    /* The one read or write of the record that may be under way. */
    struct pending_write {
        bool is_pending;
        uint64_t revision;
        struct buffer value;
        double since;
        write_done_fn *done;
    } write;

    double heard_at, batch_interval; /* of the batches served here */
    double handed_over_at;
    bool was_away;     /* the last batch that named a journal named another node's */
    bool has_returned; /* and the one being admitted is the first to do so */

    uint64_t begun_epoch; /* this journal gives the stream all of that epoch's events; or 0 */
    uint64_t offline_seq; /* 0, or an event by which that epoch had ended */

    /* The latest epoch begun here that the record neither grants nor outbids. It is kept here since
     * the engine may forget a world that has gone offline. */
    struct unsettled {
        struct link link;
        uint64_t epoch;     /* 0 if there is none */
        uint64_t after_seq; /* no event up to this one is of such an epoch */
    } unsettled;

    /* The last question to the record's node. */
    struct peer_query {
        double asked_at, answered_at;
        struct buffer answer;
    } query;

    bool is_record_followed; /* the world has all of the record's edits that it is to have */
    bool are_edits_compared; /* with the record's, when the engine had `compared_changes` */
    uint64_t compared_changes;
    uint64_t unreadable_version; /* of the edits, if this release cannot read the record's */

    /* How the engine had the world when its edits were last stamped. */
    uint64_t stamped_changes;
    struct buffer stamped_run;
    uint64_t stamped_at_ms; /* the latest stamp given here */

    /* An edit that is being stored, or was refused and may have been stored all the same. */
    struct pending_edit {
        struct parked_call *call; /* NULL once it has been answered */
        bool is_in_doubt;
        uint64_t revision, edits_version; /* that it replaces, and that it writes */
    } edit;
};

void fleet_world_init_all(struct fleet *fleet);
void fleet_world_free_all(struct fleet *fleet);

/* Finds or adds one, and activates it. It lasts at least until the next tick. */
struct fleet_world *fleet_world_for(struct fleet *fleet, const char *name);
void fleet_world_activate(struct fleet_world *world);
void fleet_world_free(struct fleet_world *world);

/* The engine's view of it. Returns false, with a zeroed view, if this node does not serve it. */
bool fleet_world_view(const struct fleet_world *world, struct world_view *view);

/* Whether its batches go straight through: it is online here, in the latest epoch known. */
bool fleet_world_is_served(const struct fleet_world *world);

/* Whether the record gives it to this node, with its present journal. */
bool fleet_world_is_mine(const struct fleet_world *world);

/* How the game stands here. It borrows from the engine. */
struct game_status fleet_world_status(const struct fleet_world *world);

/* Takes a record, unless a later one is known. */
void fleet_world_learn(struct fleet_world *world, uint64_t revision, struct text value);

/* Notes that the bucket no longer has the record. It is kept, to be written back. */
void fleet_world_lose_record(struct fleet_world *world);

/* Replaces the known record by compare-and-set. `done` may be NULL. Like the next, it requires that
 * no write is pending. */
void fleet_world_write(struct fleet_world *world, const struct world_record *record,
                       write_done_fn *done);

/* Asks the bucket's leader for the record. Sets `read_at` if it succeeds. */
void fleet_world_read(struct fleet_world *world);

/* Ends either, and learns whatever record it turned up. */
void fleet_world_end_write(struct fleet_world *world, const struct kv_result *result);

/* Adds a call to `batches` or `edits`. */
void parked_call_add(struct link *calls, const struct fleet_request *request, double now);

/* NULL if there is none. */
struct parked_call *parked_call_first(const struct link *calls);

/* Frees it, and does as the host's release(). */
bool parked_call_release(const struct fleet *fleet, struct parked_call *parked,
                         const struct refusal *refusal);

#endif
