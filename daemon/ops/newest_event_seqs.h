/* A bound on each world's newest event. A game that polls with its batches has usually had all of
 * its own events, and this spares it a search through those of every other world.
 *
 * Worlds whose names hash alike share a bound, which only makes it less tight. */
#ifndef DAEMON_OPS_NEWEST_EVENT_SEQS_H
#define DAEMON_OPS_NEWEST_EVENT_SEQS_H

#include "lib/engine/event.h"

enum { WORLD_SEQS_SLOTS = 1 << 16 };

/* Zero it, and set `shared` to the newest event so far. */
struct world_seqs {
    uint64_t shared; /* the newest that may concern any world */
    uint64_t slots[WORLD_SEQS_SLOTS];
};

void world_seqs_note(struct world_seqs *seqs, const struct event *event);

/* No event after this one concerns the world. */
uint64_t world_seqs_newest(const struct world_seqs *seqs, const char *world);

#endif
