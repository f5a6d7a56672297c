/* Sends synthetic players to a daemon, tick by tick. */
#ifndef DAEMON_CLI_DRILL_H
#define DAEMON_CLI_DRILL_H

#include "daemon/cli/follow.h"
#include "lib/config/zone_file.h"

// clang-format off
#define DRILL_OPTIONS \
    {"players", "N", "how many players (default 6)"}, \
    {"seed", "N", "another number gives other routes (default 1)"}, \
    {"rate", "N", "batches a second of game time (default 5)"}, \
    {"speed", "N", "run N times as fast as real time; 0 is flat out (default 1)"}, \
    {"seconds", "N", "stop after this much game time (default: at Ctrl-C)"}
// clang-format on

struct drill {
    const char *world;
    double players, seed, rate, speed, seconds;
    uint64_t batches, seq; /* how many were sent, and the daemon's newest event */
};

/* Reads those options. Returns false after a usage error. */
bool drill_options(const struct arguments *arguments, struct drill *drill);

/* Plays until the time is up or the waker is stopped. Between ticks it serves `follower`, which may
 * be NULL. Returns false after saying what failed. */
bool drill_run(struct drill *drill, const struct zone_file *zones,
               const struct channel_options *options, struct follower *follower);

#endif
