/* Synthetic players. Each makes one sortie after another: it spawns near a zone, walks in, stays
 * long enough to count, leaves, and waits. The zones take turns, and most sorties are hostile.
 * The same zones and seed give the same positions. */
#ifndef DAEMON_CLI_TROOP_H
#define DAEMON_CLI_TROOP_H

#include "lib/config/zone_file.h"
#include "proto/pack.h"

struct troop;

/* Borrows the zones. Returns NULL if none of them is enabled. */
struct troop *troop_new(const struct zone_file *zones, const struct kernel *kernel, size_t players,
                        uint64_t seed);

/* Accepts NULL. */
void troop_free(struct troop *troop);

/* Adds `time`, `full`, `gone` and `entities` to a `positions` request. Time begins at 0. */
void troop_pack(struct troop *troop, double time, struct pack_open *request);

#endif
