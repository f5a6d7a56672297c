/* Sends a recording to a daemon. */
#ifndef DAEMON_CLI_REPLAY_SEND_H
#define DAEMON_CLI_REPLAY_SEND_H

#include "daemon/cli/playback.h"
#include "daemon/cli/remote.h"

struct replay_totals {
    uint64_t batches, rows; /* that the daemon accepted */
    uint64_t seq;           /* its newest event after the last of them */
};

/* Sends the rest of an open playback, at `speed` times its own clock, or for 0 as fast as the
 * daemon takes it. A world that is online is refused, unless `resets`. Faults of the recording go
 * to the playback, as does the lack of a date for `schedule`, which may be NULL. Returns false,
 * after saying why, for such a world or if contact is lost. */
bool replay_send(struct playback *playback, struct client_connection *client_connection,
                 double speed, bool resets, const char *schedule, struct replay_totals *totals);

#endif
