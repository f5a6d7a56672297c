/* What an edit would make, without making it. */
#ifndef LIB_ENGINE_PREVIEW_H
#define LIB_ENGINE_PREVIEW_H

#include "lib/engine/layout.h"

/* The zone that engine_set_zones() would put in force for `map`; NULL, with every error, if it
 * would refuse it as invalid. Release with zone_free(). It refers to nothing in the layout. */
struct zone *preview_zone(const struct layout *layout, const struct value *map,
                          struct problems *problems);

/* Warns if the zone's owner looks mistyped, or if nobody could ever raise its alarm. */
void preview_warn(const struct layout *layout, const struct zone *zone, struct problems *problems);

#endif
