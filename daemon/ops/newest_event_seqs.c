#include "daemon/ops/newest_event_seqs.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static size_t slot_of(const char *world)
{
    return XXH3_64bits(world, strlen(world)) % WORLD_SEQS_SLOTS;
}

void world_seqs_note(struct world_seqs *seqs, const struct event *event)
{
    *(event->world ? &seqs->slots[slot_of(event->world)] : &seqs->shared) = event->seq;
}

uint64_t world_seqs_newest(const struct world_seqs *seqs, const char *world)
{
    uint64_t own = seqs->slots[slot_of(world)];
    return own > seqs->shared ? own : seqs->shared;
}
