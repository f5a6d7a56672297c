/* Synthetic players, each on one route after another (see sim_route.h), and the anchors that zones
 * follow. The zones take turns, and most visits are hostile. The same zones and seed give the same
 * positions. */
#ifndef DAEMON_CLI_SIM_PLAYERS_H
#define DAEMON_CLI_SIM_PLAYERS_H

#include "lib/codec/pack.h"
#include "lib/config/zone_file.h"

struct sim_players;

/* Borrows the zones. Returns NULL if none of them is enabled. */
struct sim_players *sim_players_new(const struct zone_file *zones, const struct kernel *kernel,
                                    size_t players, uint64_t seed);

/* Accepts NULL. */
void sim_players_free(struct sim_players *sim);

/* Adds `time`, `full`, `gone` and `entities` to a `positions` request. Time begins at 0. */
void sim_players_pack(struct sim_players *sim, double time, struct pack_open *request);

#endif
