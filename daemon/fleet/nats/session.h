/* What the files of this folder share about a node's use of NATS. All of it is the loop's. */
#ifndef DAEMON_FLEET_NATS_SESSION_H
#define DAEMON_FLEET_NATS_SESSION_H

#include "daemon/fleet/fleet.h"
#include "daemon/fleet/nats/nats_conn.h"
#include "daemon/journal/journal.h"
#include "daemon/util/clock.h"

struct nats_session {
    uv_loop_t *loop;
    struct journal *journal;
    const char *node;
    struct fleet *fleet;
    struct nats_conn conn;  /* the poller's, and closed until it connects */
    bool is_stream_doubted; /* publishing has failed, and the stream may be gone */
    bool is_closing;        /* the daemon stops: what is under way may end, and no more begins */
    bool is_closed;
};

static inline struct fleet_time fleet_time_now(void)
{
    return (struct fleet_time){clock_seconds(), clock_unix_ms()};
}

#endif
