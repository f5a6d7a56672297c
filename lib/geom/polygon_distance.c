/* Runs of edges are halved into a tree, and each run is wrapped in a capsule: all within a radius
 * of a spine. Unlike a box, that stays thin around a slanted or gently curved run, so only runs
 * that face each other are ever opened. */
#include "lib/geom/polygon_distance.h"

#include <stdlib.h>

#include "lib/base/memory.h"
#include "lib/geom/edge_predicates.h"
#include "lib/geom/polygon_crossings.h"
#include "lib/geom/segment.h"

/* A run of one edge is its own spine. A run of n has 2n - 1 capsules: its own, then those of its
 * first half, then those of its second. */
struct capsule {
    struct segment spine;
    double radius;
    size_t edges;
};

static const struct capsule *half_of(const struct capsule *run, int half)
{
    return half == 0 ? run + 1 : run + 2 * (run->edges / 2);
}

static struct point furthest_from(struct point p, const struct polygon_edge *edges, size_t count)
{
    struct point furthest = p;
    double most = 0;
    for (size_t i = 0; i < 2 * count; i++) {
        struct point end = i % 2 ? edges[i / 2].to : edges[i / 2].from;
        struct point offset = point_minus(end, p);
        if (point_dot(offset, offset) > most) {
            most = point_dot(offset, offset);
            furthest = end;
        }
    }
    return furthest;
}

static void wrap(struct capsule *run, const struct polygon_edge *edges, size_t count)
{
    if (count == 1) {
        *run = (struct capsule){segment_between(edges->from, edges->to), 0, 1};
        return;
    }
    struct point end = furthest_from(edges->from, edges, count);
    *run = (struct capsule){segment_between(end, furthest_from(end, edges, count)), 0, count};
    for (size_t i = 0; i < count; i++)
        run->radius = greater(run->radius, greater(segment_distance(run->spine, edges[i].from),
                                                   segment_distance(run->spine, edges[i].to)));
    wrap(run + 1, edges, count / 2);
    wrap(run + 2 * (count / 2), edges + count / 2, count - count / 2);
}

static struct capsule *tree_of(const struct ring *rings, size_t count)
{
    struct polygon_edges edges = polygon_edges_of(rings, count);
    struct capsule *tree = memory_new(2 * edges.count, sizeof *tree);
    wrap(tree, edges.items, edges.count);
    free(edges.items);
    return tree;
}

static double gap_between(const struct capsule *a, const struct capsule *b)
{
    return segments_distance(a->spine, b->spine) - a->radius - b->radius;
}

/* Lowers `*least` to the distance between the runs, whose capsules are `gap` apart. */
static void descend(const struct capsule *a, const struct capsule *b, double gap, double *least)
{
    if (gap >= *least)
        return;
    if (a->edges == 1 && b->edges == 1) {
        *least = gap;
        return;
    }
    bool opens_a = b->edges == 1 || (a->edges > 1 && a->radius >= b->radius);
    const struct capsule *opened = opens_a ? a : b, *other = opens_a ? b : a;
    double gaps[] = {gap_between(half_of(opened, 0), other),
                     gap_between(half_of(opened, 1), other)};
    int nearer = gaps[1] < gaps[0];
    descend(half_of(opened, nearer), other, gaps[nearer], least);
    descend(half_of(opened, !nearer), other, gaps[!nearer], least);
}

double polygon_gap(const struct ring *first, size_t first_count, const struct ring *second,
                   size_t second_count)
{
    if (!polygon_crossings(first, first_count, second, second_count, polygon_crossing_stop, NULL))
        return 0;
    struct capsule *a = tree_of(first, first_count), *b = tree_of(second, second_count);
    double least = INFINITY;
    descend(a, b, gap_between(a, b), &least);
    free(a);
    free(b);
    return least;
}

/* For a point that is not on the ring. */
static bool winds_around(struct ring ring, struct point p)
{
    long turns = 0;
    for (size_t i = 0; i < ring.count; i++)
        turns += polygon_edge_turn(
            (struct polygon_edge){ring.points[i], ring.points[(i + 1) % ring.count]}, p);
    return turns != 0;
}

picket_polygon_status picket_polygon_distance(const picket_polygon *first,
                                              const picket_polygon *second, double *distance,
                                              picket_holder *holder)
{
    if (!first || !second || !distance)
        return PICKET_POLYGON_BAD_ARGUMENT;
    struct ring a = polygon_ring(first), b = polygon_ring(second);
    if (a.count < 3 || b.count < 3)
        return PICKET_POLYGON_TOO_FEW_POINTS;

    double gap = polygon_gap(&a, 1, &b, 1);
    picket_holder which = PICKET_HOLDER_NEITHER;
    if (gap > 0 && winds_around(a, b.points[0]))
        which = PICKET_HOLDER_FIRST;
    else if (gap > 0 && winds_around(b, a.points[0]))
        which = PICKET_HOLDER_SECOND;
    *distance = which == PICKET_HOLDER_NEITHER ? gap : -gap;
    if (holder)
        *holder = which;
    return PICKET_POLYGON_OK;
}
