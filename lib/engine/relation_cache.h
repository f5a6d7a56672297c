/* The relations that one step has looked up. A batch asks about the same few again and again. */
#ifndef LIB_ENGINE_RELATION_CACHE_H
#define LIB_ENGINE_RELATION_CACHE_H

#include "lib/engine/edits/world_zones.h"

/* Empty when zeroed. It borrows its texts, and is void once the zones or relations change. */
struct relation_cache {
    struct cached_relation {
        const char *owner;
        struct text faction;
        enum relation relation;
    } slots[32];
};

/* As world_zones_relation(). */
static inline enum relation relation_cache_find(struct relation_cache *cache,
                                                const struct world_zones *in_force,
                                                const struct zone *zone, struct text entity,
                                                struct text faction)
{
    if (zone->allow.count || zone->deny.count || !zone->owner || !faction.size)
        return world_zones_relation(in_force, zone, entity, faction);
    /* Names that share a slot only cost a look-up each. */
    size_t hash = 5U * (uint8_t)zone->owner[0] + (uint8_t)faction.data[0] + 3 * faction.size;
    struct cached_relation *slot = &cache->slots[hash % COUNT_OF(cache->slots)];
    if (!text_equal(slot->faction, faction) || strcmp(slot->owner, zone->owner) != 0)
        *slot = (struct cached_relation){zone->owner, faction,
                                         world_zones_relation(in_force, zone, entity, faction)};
    return slot->relation;
}

#endif
