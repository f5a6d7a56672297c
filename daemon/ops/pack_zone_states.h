/* What is happening in a world's zones, as `state` tells it. Any thread may pack its own engine. */
#ifndef DAEMON_OPS_PACK_ZONE_STATES_H
#define DAEMON_OPS_PACK_ZONE_STATES_H

#include "daemon/ops/sliced_read.h"
#include "lib/codec/pack.h"

/* Past this size a reply lists nobody, and only zones in alarm, which must never be missed. */
#define ZONE_STATES_DETAILED_BYTES_MAX (32 << 20)

/* Past this many in one reply, zones that are clear and empty are left out. */
#define ZONE_STATES_IDLE_MAX 100000

struct zone_states_query {
    const struct filter *filter;
    bool only_alarmed, omits_present;
    size_t idle_room;         /* how many more idle zones the reply may list */
    size_t other_bytes;       /* of the reply, that are not in the buffer being packed into */
    struct sliced_read *read; /* NULL where it is not to pause */
};

/* How far a world has been packed. It is zeroed before, and again afterwards. */
struct zone_states_cursor {
    struct pack_open list, zone_map, present;
    bool lists_idle;
    struct index_hits zones; /* all of them, if it does */
    size_t next;
    struct zone_view zone;
    struct presence_view presence;
};

static inline bool zone_states_are_abridged(const struct zone_states_query *query, size_t bytes)
{
    return query->other_bytes + bytes > ZONE_STATES_DETAILED_BYTES_MAX;
}

static inline bool filter_passes_zone(const struct filter *filter, const struct zone *zone)
{
    return filter_passes(filter, FILTER_ZONES, text_of(zone->id)) &&
           filter_passes(filter, FILTER_OWNERS, text_of(zone->owner));
}

/* Adds `zones` to a world's map, and `idle_zones_omitted` if there was no room for those. Returns
 * false if it has paused: then call it again, or else zone_states_cursor_clear(). */
bool pack_zone_states(struct pack_open *map, const struct world_view *world,
                      struct zone_states_query *query, struct zone_states_cursor *cursor);

void zone_states_cursor_clear(struct zone_states_cursor *cursor);

/* Adds `placed`, a map from id to where each following zone is, if there are any. */
void pack_zone_placements(struct pack_open *map, const struct world_view *world,
                          const struct filter *filter);

#endif
