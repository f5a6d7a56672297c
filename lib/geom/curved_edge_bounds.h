/* Bounds for spans of edges that lie along a curve. Private to lib/geom and its tests.
 *
 * From near the centre of a finely drawn circle every span's box is about equally near, so boxes
 * rule nothing out. A thin sector of a ring around each span does. */
#ifndef LIB_GEOM_CURVED_EDGE_BOUNDS_H
#define LIB_GEOM_CURVED_EDGE_BOUNDS_H

#include "lib/geom/kernel_types.h"

struct arc {
    struct point center;
    double inner, outer; /* radii, between which the whole span lies */
    struct point axis;   /* a unit vector toward the span's middle */
    struct point side;   /* another, along the sector's side with the axis as x; or zero for none */
    uint32_t innermost;  /* the edge that is nearest to the centre */
};

/* One for each child of each node of the tree, at FANOUT * the node's place + the child's. Release
 * with free(). */
struct arc *arcs_new(const struct edges *edges, size_t node_count);

/* A distance that no edge of the span comes within. */
double arc_lower_bound(const struct arc *arc, struct point p);

/* Whether `p` differs from the centre only by rounding. No bound can then tell the edges apart, and
 * the innermost stands for them all. */
bool arc_is_centered_on(const struct arc *arc, struct point p);

#endif
