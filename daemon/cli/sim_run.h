/* Sends synthetic players to a daemon, tick by tick. */
#ifndef DAEMON_CLI_SIM_RUN_H
#define DAEMON_CLI_SIM_RUN_H

#include "daemon/cli/subscribe_loop.h"
#include "lib/config/zone_file.h"

// clang-format off
#define SIM_RUN_OPTIONS \
    {"players", "N", "how many players (default 6)"}, \
    {"seed", "N", "another number gives other routes (default 1)"}, \
    {"rate", "N", "batches a second of game time (default 5)"}, \
    {"speed", "N", "run N times as fast as real time; 0 is flat out (default 1)"}, \
    {"start", "TIME", "the date and time at which schedules are read at first (default: now)"}, \
    {"seconds", "N", "stop after this much game time (default: at Ctrl-C)"}
// clang-format on

struct sim_run {
    const char *world;
    double players, seed, rate, speed, seconds;
    double start_ms;       /* NaN to leave schedules to the real time */
    uint64_t batches, seq; /* how many were sent, and the daemon's newest event */
};

/* Reads those options. Returns false after a usage error. */
bool sim_run_options(const struct arguments *arguments, struct sim_run *simulation);

/* Plays until the time is up or the waker is stopped. Between ticks it serves `subscriber`, which
 * may be NULL. Returns false after saying what failed. */
bool sim_run_play(struct sim_run *simulation, const struct zone_file *zones,
                  const struct client_connection_options *options, struct subscriber *subscriber);

#endif
