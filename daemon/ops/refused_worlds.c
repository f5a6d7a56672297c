#include "daemon/ops/refused_worlds.h"

#include <stdio.h>

void refused_worlds_free(struct refused_worlds *worlds)
{
    for (size_t i = 0; i < worlds->count; i++)
        free(worlds->items[i].refusal.message);
}

static size_t index_of(const struct refused_worlds *worlds, const char *name)
{
    size_t index = 0;
    while (index < worlds->count && strcmp(worlds->items[index].name, name) != 0)
        index++;
    return index;
}

static size_t make_room(struct refused_worlds *worlds)
{
    if (worlds->count < UNHEARD_WORLDS_MAX)
        return worlds->count++;
    size_t oldest = 0;
    for (size_t i = 1; i < worlds->count; i++)
        if (worlds->items[i].refusal.at_ms < worlds->items[oldest].refusal.at_ms)
            oldest = i;
    worlds->items[oldest].refusal.count = 0;
    return oldest;
}

void refused_worlds_note(struct refused_worlds *worlds, const char *name,
                         const struct refusal *refusal, uint64_t at_ms)
{
    size_t index = index_of(worlds, name);
    struct unheard_world *world = &worlds->items[index < worlds->count ? index : make_room(worlds)];
    snprintf(world->name, sizeof world->name, "%s", name);
    last_refusal_set(&world->refusal, refusal, at_ms);
}

const struct last_refusal *refused_worlds_find(const struct refused_worlds *worlds,
                                               const char *name)
{
    size_t index = index_of(worlds, name);
    return index < worlds->count ? &worlds->items[index].refusal : NULL;
}
