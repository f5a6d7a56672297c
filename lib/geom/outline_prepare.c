/* Making outlines. outline_distance.c measures from them. */
#include "lib/geom/outline.h"

#include <stdlib.h>

#include "lib/geom/kernel_edges.h"
#include "lib/geom/segment.h"

static struct box box_around(const struct ring *rings, size_t count)
{
    struct box box = BOX_NONE;
    for (const struct ring *ring = rings; ring < rings + count; ring++) {
        for (size_t i = 0; i < ring->count; i++)
            box = box_union(box, (struct box){ring->points[i], ring->points[i]});
    }
    return box;
}

/* Falls back on the middle of the box for a shape with too little area to have a centroid. */
static struct point centroid_of(const struct ring *rings, size_t count, struct box box)
{
    struct point middle = box_center(box);
    struct point moment = {0, 0};
    double area = 0;
    for (const struct ring *ring = rings; ring < rings + count; ring++) {
        struct point ring_moment = {0, 0}, a = point_minus(ring->points[ring->count - 1], middle);
        double ring_area = 0;
        for (size_t i = 0; i < ring->count; i++) {
            struct point b = point_minus(ring->points[i], middle);
            double triangle = point_cross(a, b);
            ring_area += triangle;
            ring_moment.x += triangle * (a.x + b.x);
            ring_moment.y += triangle * (a.y + b.y);
            a = b;
        }
        double sign = (ring_area > 0) == (ring == rings) ? 1 : -1;
        area += sign * ring_area;
        moment.x += sign * ring_moment.x;
        moment.y += sign * ring_moment.y;
    }
    if (area <= 0)
        return middle;
    struct point p = {middle.x + moment.x / (3 * area), middle.y + moment.y / (3 * area)};
    bool within = p.x >= box.min.x && p.x <= box.max.x && p.y >= box.min.y && p.y <= box.max.y;
    return within ? p : middle;
}

static struct disc disc_around(const struct ring *rings, size_t count, struct point center)
{
    double square = 0;
    for (const struct ring *ring = rings; ring < rings + count; ring++) {
        for (size_t i = 0; i < ring->count; i++) {
            struct point spoke = point_minus(ring->points[i], center);
            square = greater(square, point_dot(spoke, spoke));
        }
    }
    /* Wide enough for the rounding, and the underflow, here and in any distance. */
    return (struct disc){center, sqrt(square) * (1 + 0x1p-44) + 0x1p-500};
}

struct outline *outline_new_polygon(const struct ring *rings, size_t count)
{
    struct outline *outline = memory_new(1, sizeof *outline);
    outline->ring_count = count;
    outline->rings = memory_copy(rings, count * sizeof *rings);
    for (struct ring *ring = outline->rings; ring < outline->rings + count; ring++)
        ring->points = memory_copy(ring->points, ring->count * sizeof *ring->points);
    outline->box = box_around(rings, count);
    outline->disc = disc_around(rings, count, centroid_of(rings, count, outline->box));
    outline->edges = edges_new(rings, count, outline->disc);
    return outline;
}

struct outline *outline_new_circle(struct point center, double radius)
{
    struct outline *outline = memory_new(1, sizeof *outline);
    outline->box = box_grow((struct box){center, center}, radius);
    outline->disc = (struct disc){center, radius};
    outline->edges = edges_new(NULL, 0, outline->disc);
    return outline;
}

void outline_free(struct outline *outline)
{
    if (!outline)
        return;
    for (size_t r = 0; r < outline->ring_count; r++)
        free(outline->rings[r].points);
    free(outline->rings);
    edges_free(&outline->edges);
    free(outline);
}

struct box outline_box(const struct outline *outline)
{
    return outline->box;
}

struct disc outline_disc(const struct outline *outline)
{
    return outline->disc;
}

const struct ring *outline_rings(const struct outline *outline, size_t *count)
{
    *count = outline->ring_count;
    return outline->rings;
}
