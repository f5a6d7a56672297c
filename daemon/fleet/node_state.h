/* What the files of this folder share about this node. Times are fleet_time's seconds. */
#ifndef DAEMON_FLEET_NODE_STATE_H
#define DAEMON_FLEET_NODE_STATE_H

#include "daemon/fleet/peers.h"

enum link_state {
    LINK_UNKNOWN, /* the first attempt is under way */
    LINK_UP,      /* the bucket has been read to its end, and written since any failure */
    LINK_DOWN,    /* nothing waits for NATS */
};

struct fleet {
    struct fleet_host host;
    struct fleet_network network;
    struct fleet_time now; /* as the last call gave it */
    uint64_t ticks;
    bool is_closed;

    enum link_state link;
    double up_since;      /* while it is up */
    char link_error[200]; /* while it is down */
    size_t value_bytes_max;

    struct peers peers;
    double name_shared_at;  /* when another daemon last reported under this name; 0 for never */
    bool had_other_journal; /* this node did, before it started */

    uint64_t relayed_seq; /* the stream has this node's events up to here */
    uint64_t gap_seq;     /* 0, or the newest event when some were found lost to the stream */

    struct map worlds;
    struct link all_worlds;
    struct link active_worlds;    /* those that ticks look at */
    struct link unsettled_worlds; /* in the order of their `unsettled.after_seq` */
    size_t pending_writes;
    double burst_since; /* the start of the second in which `burst_claims` were made */
    size_t burst_claims;
};

static inline bool fleet_is_me(const struct fleet *fleet, struct text node)
{
    return text_is(node, fleet->host.node);
}

static inline double fleet_step_now(const struct fleet *fleet)
{
    return fleet->host.step_now(fleet->host.context);
}

static inline bool fleet_takes_steps(const struct fleet *fleet)
{
    return fleet->host.takes_steps(fleet->host.context);
}

static inline double fleet_offline_after(const struct fleet *fleet)
{
    return fleet->host.offline_after(fleet->host.context);
}

/* Each logs a change. */
void fleet_set_link_up(struct fleet *fleet);
void fleet_set_link_down(struct fleet *fleet, const char *error);

/* Whether a node has missed several reports, and been silent for `seconds`, while this one could
 * have heard it. */
bool fleet_is_node_lost(const struct fleet *fleet, struct text node, double seconds);

/* Whether another daemon has lately reported under this node's name. */
bool fleet_is_name_shared(const struct fleet *fleet);

#endif
