/* The shape of a zone, from its draft. */
#ifndef LIB_CONFIG_ZONE_SHAPE_H
#define LIB_CONFIG_ZONE_SHAPE_H

#include "lib/config/zone.h"

/* Fills `shape` and returns its outline, or returns NULL with every error. */
struct outline *zone_shape_build(const struct zone_draft *draft, enum up up, struct shape *shape,
                                 struct problems *problems);

/* The rings of the draft's `polygon` and `holes`, in `arena`, less repeated neighbours and closing
 * points. Each has some area, but they may cross. Returns NULL, with every error, otherwise. */
struct ring *zone_shape_rings(const struct zone_draft *draft, enum up up, struct arena *arena,
                              size_t *count, struct problems *problems);

#endif
