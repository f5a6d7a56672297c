/* How many entities and presences each world, each sender's worlds and the engine hold. */
#ifndef LIB_ENGINE_ENTITY_LIMITS_H
#define LIB_ENGINE_ENTITY_LIMITS_H

#include "lib/engine/internal.h"

static inline void population_add(struct population *held, ptrdiff_t entities, ptrdiff_t presences)
{
    held->entities += (size_t)entities;
    held->presences += (size_t)presences;
}

/* Counts more, or fewer, in the world. */
static inline void population_count(struct world *world, ptrdiff_t entities, ptrdiff_t presences)
{
    population_add(&world->held, entities, presences);
    population_add(&world->engine->held, entities, presences);
    if (world->share)
        population_add(&world->share->held, entities, presences);
}

/* The limit that so many more would pass, or ROW_VALID. */
enum row_fault population_check(const struct world *world, ptrdiff_t entities, ptrdiff_t presences);

/* Counts the world against that sender's share from now on; with NULL, against none. */
void population_set_share(struct world *world, const struct sender *sender);

/* A share's sender; a map_key_fn. */
struct text population_share_key(const void *share);

#endif
