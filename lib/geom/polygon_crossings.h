/* Where rings meet each other or themselves. Edges are numbered straight through each list of
 * rings. Both return false if `visit` stopped them. */
#ifndef LIB_GEOM_POLYGON_CROSSINGS_H
#define LIB_GEOM_POLYGON_CROSSINGS_H

#include "lib/geom/polygon.h"

bool polygon_crossings(const struct ring *first, size_t first_count, const struct ring *second,
                       size_t second_count, picket_crossing_fn *visit, void *context);

/* The lower-numbered edge of each pair is its first. */
bool polygon_self_crossings(const struct ring *rings, size_t count, picket_crossing_fn *visit,
                            void *context);

/* Stops at the first crossing, and copies it to `where` unless that is NULL. */
picket_crossing_fn polygon_crossing_stop;

#endif
