/* The shapes of PolyZone and ox_lib, from the values that a script gives them. A value that is
 * unknown or unfit makes the candidate skipped, with the reason. */
#ifndef LIB_IMPORT_FIVEM_SHAPES_H
#define LIB_IMPORT_FIVEM_SHAPES_H

#include "lib/import/importer.h"
#include "lib/import/lua_value.h"

struct fivem_zone {
    struct importer *importer;
    struct candidate *candidate;
    struct lua_value place;   /* the centre, or the list of points */
    struct lua_value size[2]; /* length and width, or radius, or ox_lib's `size` */
    struct lua_value angle;   /* a box's heading or rotation */
    struct lua_value options; /* the table with the rest */
    struct point anchor;      /* set to the centre or the first point */
    bool is_anchored;
};

typedef void fivem_shape_fn(struct fivem_zone *zone);

fivem_shape_fn fivem_polygon, fivem_box, fivem_circle;                       /* PolyZone's */
fivem_shape_fn fivem_ox_poly, fivem_ox_box, fivem_ox_sphere, fivem_ox_point; /* ox_lib's */

/* An axis of a vector or a table of coordinates, from 0. */
struct lua_value fivem_axis(struct lua_value point, unsigned axis);

/* How many axes a vector or a table of coordinates has; 0 for anything else. */
unsigned fivem_axis_count(struct lua_value value);

#endif
