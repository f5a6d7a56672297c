/* How many entities of each faction are inside a zone. */
#ifndef LIB_ENGINE_FACTION_COUNTS_H
#define LIB_ENGINE_FACTION_COUNTS_H

#include "lib/engine/internal.h"

struct faction_counts {
    ARRAY(struct faction_count) list; /* sorted by faction */
};

/* With `for_capture`, only those that a capture takes into account. The factions are borrowed from
 * the entities. Release with free(counts.list.items). */
struct faction_counts faction_counts_of(const struct zone_state *state, bool for_capture);

/* Orders two `struct text`s by their bytes, for qsort(). */
int faction_compare(const void *a, const void *b);

#endif
