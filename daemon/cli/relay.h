/* Sends a recording to a daemon. */
#ifndef DAEMON_CLI_RELAY_H
#define DAEMON_CLI_RELAY_H

#include "daemon/cli/playback.h"
#include "daemon/cli/remote.h"

struct relay_totals {
    uint64_t batches, rows; /* that the daemon accepted */
    uint64_t seq;           /* its newest event after the last of them */
};

/* Sends the rest of an open playback, at `speed` times its own pace, or for 0 as fast as the daemon
 * takes it. Faults of the recording go to the playback. Returns false, after saying why, if
 * contact is lost. */
bool relay_run(struct playback *playback, struct channel *channel, double speed,
               struct relay_totals *totals);

#endif
