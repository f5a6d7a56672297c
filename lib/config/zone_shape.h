/* The shape of a zone, from its fields. */
#ifndef LIB_CONFIG_ZONE_SHAPE_H
#define LIB_CONFIG_ZONE_SHAPE_H

#include "lib/config/zone_fields.h"
#include "lib/geom/outline.h"

#define ZONE_POINTS_MAX 100000

/* The game's vertical axis. The ground is x,z for UP_Y and x,y for UP_Z. */
enum up { UP_Y, UP_Z };

/* The shape as it was written. A polygon's points are outline_rings(). */
struct shape {
    enum zone_field form; /* ZONE_POLYGON to ZONE_ELLIPSE */
    struct point center;
    struct point size; /* a rectangle's size, an ellipse's radii, or a circle's radius in both */
    double angle;
};

/* Fills `shape` and returns its outline, or returns NULL with every error. */
struct outline *zone_shape_build(const struct zone_fields *given, enum up up, struct shape *shape,
                                 struct problems *problems);

/* The rings of the given `polygon` and `holes`, in `arena`, less repeated neighbours and closing
 * points. Each has some area, but they may cross. Returns NULL, with every error, otherwise. */
struct ring *zone_shape_rings(const struct zone_fields *given, enum up up, struct arena *arena,
                              size_t *count, struct problems *problems);

#endif
