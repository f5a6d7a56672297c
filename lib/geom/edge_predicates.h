/* The edges of rings, and exact answers about two of them. */
#ifndef LIB_GEOM_EDGE_PREDICATES_H
#define LIB_GEOM_EDGE_PREDICATES_H

#include "lib/geom/outline.h"

struct polygon_edge {
    struct point from, to;
};

/* The edges of several rings, numbered straight through. */
struct polygon_edges {
    struct polygon_edge *items;
    size_t count;
};

/* Release with free(edges.items). */
struct polygon_edges polygon_edges_of(const struct ring *rings, size_t count);

/* Exactly 1 if `p` is left of the edge's line, -1 if right, and 0 if on it. */
int polygon_edge_side(struct polygon_edge edge, struct point p);

/* 1 or -1 if the edge rises or falls across a ray from `p` to the right, and otherwise 0. A ring's
 * edges add up to the number of times that it winds around `p`. */
int polygon_edge_turn(struct polygon_edge edge, struct point p);

/* Whether they share a point, each edge holding `from` but not `to`; if so, gives one. */
bool polygon_edges_meet(struct polygon_edge first, struct polygon_edge second, struct point *at);

#endif
