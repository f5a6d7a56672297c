#include "lib/geom/outline.h"

#include <stdlib.h>

#include "lib/base/memory.h"
#include "lib/geom/segment.h"

struct outline {
    struct disc disc;
    struct box box;
    struct ring *rings;
    size_t ring_count;
    ARRAY(struct segment) edges;
};

struct outline *outline_new_polygon(const struct ring *rings, size_t count)
{
    struct outline *o = memory_new(1, sizeof *o);
    o->rings = memory_copy(rings, count * sizeof *rings);
    o->ring_count = count;
    o->box = (struct box){rings->points[0], rings->points[0]};
    for (size_t r = 0; r < count; r++) {
        const struct point *p = rings[r].points;
        o->rings[r].points = memory_copy(p, rings[r].count * sizeof *p);
        for (size_t i = 0; i < rings[r].count; i++) {
            *ARRAY_ADD(&o->edges) = segment_between(p[i], p[(i + 1) % rings[r].count]);
            o->box = (struct box){{lesser(o->box.min.x, p[i].x), lesser(o->box.min.y, p[i].y)},
                                  {greater(o->box.max.x, p[i].x), greater(o->box.max.y, p[i].y)}};
        }
    }
    o->disc.center =
        (struct point){(o->box.min.x + o->box.max.x) / 2, (o->box.min.y + o->box.max.y) / 2};
    o->disc.radius = point_length(point_minus(o->box.max, o->box.min)) * 0.500001;
    return o;
}

struct outline *outline_new_circle(struct point center, double radius)
{
    struct outline *o = memory_new(1, sizeof *o);
    o->disc = (struct disc){center, radius};
    o->box = box_grow((struct box){center, center}, radius);
    return o;
}

void outline_free(struct outline *outline)
{
    if (!outline)
        return;
    for (size_t r = 0; r < outline->ring_count; r++)
        free(outline->rings[r].points);
    free(outline->rings);
    free(outline->edges.items);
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

double outline_gap(const struct outline *outline, struct point p)
{
    return point_length(point_minus(p, outline->disc.center)) - outline->disc.radius;
}

double outline_distance(const struct outline *outline, const struct kernel *kernel, struct point p)
{
    (void)kernel;
    if (!outline->ring_count)
        return outline_gap(outline, p);
    double least = INFINITY;
    bool inside = false;
    for (size_t i = 0; i < outline->edges.count; i++) {
        least = lesser(least, segment_distance(outline->edges.items[i], p));
        inside ^= segment_meets_ray(outline->edges.items[i], p);
    }
    return inside && least > 0 ? -least : least;
}

struct estimate outline_estimate(const struct outline *outline, const struct kernel *kernel,
                                 struct point p)
{
    double distance = outline_distance(outline, kernel, p);
    return (struct estimate){distance, distance};
}

void outline_estimate_group(const struct outline *outline, const struct kernel *kernel,
                            const struct point *points, size_t count, struct estimate *estimates)
{
    for (size_t i = 0; i < count; i++)
        estimates[i] = outline_estimate(outline, kernel, points[i]);
}

void outline_gap_group(const struct outline *outline, const struct kernel *kernel,
                       const struct point *points, size_t count, double *gaps)
{
    (void)kernel;
    for (size_t i = 0; i < count; i++)
        gaps[i] = outline_gap(outline, points[i]);
}

double outline_path_distance(const struct outline *outline, const struct kernel *kernel,
                             struct point from, struct point to, double limit)
{
    (void)limit;
    struct segment path = segment_between(from, to);
    if (!outline->ring_count)
        return greater(0, segment_distance(path, outline->disc.center) - outline->disc.radius);
    double least = greater(0, outline_distance(outline, kernel, from));
    for (size_t i = 0; i < outline->edges.count; i++)
        least = lesser(least, segments_distance(outline->edges.items[i], path));
    return least;
}
