/* This node's part in a fleet: what the files of this folder share. All of it is the loop's.
 *
 *   scout      connects, and keeps a copy of the bucket up to date
 *   tenancy    takes each world's requests, and decides what the world needs next
 *   claim      who has a world; contest: whether a batch may take it from another node
 *   amend      run-time edits, by way of the bucket
 *   clerk      writes to the bucket; parley: questions between nodes
 *   peers      the other nodes, and the fleet's part of `state`
 *   uplink     relays the journal to the stream */
#ifndef DAEMON_FLEET_FLEET_H
#define DAEMON_FLEET_FLEET_H

#include "daemon/fleet/broker.h"
#include "daemon/ops/gate.h"

enum reach {
    REACH_UNKNOWN, /* the first attempt is under way */
    REACH_UP,      /* the bucket has been read to its end, and written since any failure */
    REACH_DOWN,
};

struct fleet {
    struct server *server;
    struct gate gate;
    char *node;
    struct broker broker; /* the scout's, and closed until it connects */
    enum reach reach;
    double up_since;        /* while it is up */
    double twin_heard_at;   /* when another daemon last reported under this name; 0 for never */
    struct trouble trouble; /* while it is down */
    bool is_stream_doubted; /* the uplink has failed, and the stream may be gone */
    size_t value_bytes_max;
    double closing_at; /* 0 until the daemon stops */
    bool is_closed;
    uint64_t ticks;

    struct map tenancies;
    struct link all_tenancies, active_tenancies;
    struct link unsettled_tenancies; /* in the order of their `unsettled.after_seq` */
    double rush_since;               /* the start of the second in which `rush_claims` were made */
    size_t rush_claims;
    struct map peers;
    struct link all_peers;

    struct scout *scout;
    struct worker *clerks[4];
    size_t errand_count, errand_turn; /* how many the clerks have; whose the next one is */
    struct parley *parley;
    struct uplink *uplink;
};

static inline bool fleet_is_me(const struct fleet *fleet, struct text node)
{
    return text_is(node, fleet->node);
}

struct fleet_health {
    bool is_connected;
    uint64_t unrelayed_events;
    size_t silent_nodes;
};

/* Returns false if the daemon is in no fleet. */
bool fleet_health(const struct server *server, struct fleet_health *health);

/* Each logs a change. While NATS is down nothing waits for it, and only the scout tries it. */
void fleet_note_up(struct fleet *fleet);
void fleet_note_down(struct fleet *fleet, const struct trouble *trouble);

#endif
