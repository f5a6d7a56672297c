/* Questions about a world that change nothing. */
#ifndef LIB_ENGINE_INSPECT_H
#define LIB_ENGINE_INSPECT_H

#include "lib/engine/model.h"

struct location {
    const struct zone *zone;
    enum level level;
    double distance;
    enum relation relation;
};

struct locations {
    ARRAY(struct location) found;
};

/* Appends, in order, each zone where a newcomer at `pos` would not be outside. */
void inspect_locate(const struct world *world, const double pos[3], bool has_height,
                    struct text faction, struct locations *locations);

struct nearness {
    bool is_near;         /* some position is, or has been, at or near a zone */
    size_t other_up;      /* of the entities sampled, how many the other `up` would put in one */
    size_t out_of_height; /* how many are above or below one */
};

/* Helps to tell why nothing fires. It looks at a thousand entities at most, and at none while
 * anyone is in a zone. */
struct nearness inspect_nearness(const struct world *world);

/* The factions that entities have and that neither the file nor an edit names, as a sorted list
 * of text that borrows from the world. */
struct value inspect_unknown_factions(const struct world *world, struct arena *arena);

#endif
