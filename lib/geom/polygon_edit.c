/* The public polygon's storage and every edit of it. No other file can write its points. */
#include "lib/geom/polygon.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/memory.h"
#include "lib/geom/segment.h"

enum cache_state { CACHE_EMPTY, CACHE_FILLING, CACHE_FULL };

struct picket_polygon {
    ARRAY(struct point) points;
    atomic_int cache_state;
    struct polygon_measures cache;
};

struct ring polygon_ring(const picket_polygon *polygon)
{
    return (struct ring){polygon->points.items, polygon->points.count};
}

/* Readers on several threads may all measure, but only one of them fills the cache. */
struct polygon_measures polygon_measures_of(const picket_polygon *polygon)
{
    picket_polygon *shared = (picket_polygon *)polygon;
    if (atomic_load(&shared->cache_state) == CACHE_FULL)
        return polygon->cache;
    struct polygon_measures measures = polygon_measure(polygon_ring(polygon));
    int expected = CACHE_EMPTY;
    if (atomic_compare_exchange_strong(&shared->cache_state, &expected, CACHE_FILLING)) {
        shared->cache = measures;
        atomic_store(&shared->cache_state, CACHE_FULL);
    }
    return measures;
}

/* Ends every edit. */
static picket_polygon_status changed(picket_polygon *polygon)
{
    atomic_store(&polygon->cache_state, CACHE_EMPTY);
    return PICKET_POLYGON_OK;
}

/* Takes over the ring's points. */
static picket_polygon_status replace_points(picket_polygon *polygon, struct ring ring)
{
    free(polygon->points.items);
    polygon->points.items = ring.points;
    polygon->points.count = polygon->points.capacity = ring.count;
    return changed(polygon);
}

picket_polygon *polygon_from_ring(struct ring ring)
{
    picket_polygon *polygon = memory_new(1, sizeof *polygon);
    ring.points = memory_copy(ring.points, ring.count * sizeof *ring.points);
    replace_points(polygon, ring);
    return polygon;
}

static bool is_in_range(picket_point point)
{
    return fabs(point.x) <= PICKET_POLYGON_COORDINATE_MAX &&
           fabs(point.y) <= PICKET_POLYGON_COORDINATE_MAX;
}

picket_polygon_status picket_polygon_new(const picket_point *points, size_t count,
                                         picket_polygon **polygon)
{
    if (polygon)
        *polygon = NULL;
    if (!polygon || (count && !points))
        return PICKET_POLYGON_BAD_ARGUMENT;
    if (count > PICKET_POLYGON_POINTS_MAX)
        return PICKET_POLYGON_TOO_MANY_POINTS;
    for (size_t i = 0; i < count; i++)
        if (!is_in_range(points[i]))
            return PICKET_POLYGON_BAD_ARGUMENT;

    struct ring ring = {memory_new(count, sizeof *ring.points), count};
    for (size_t i = 0; i < count; i++)
        ring.points[i] = (struct point){points[i].x, points[i].y};
    *polygon = memory_new(1, sizeof **polygon);
    return replace_points(*polygon, ring);
}

picket_polygon *picket_polygon_copy(const picket_polygon *polygon)
{
    return polygon ? polygon_from_ring(polygon_ring(polygon)) : NULL;
}

void picket_polygon_free(picket_polygon *polygon)
{
    if (polygon)
        free(polygon->points.items);
    free(polygon);
}

size_t picket_polygon_count(const picket_polygon *polygon)
{
    return polygon ? polygon->points.count : 0;
}

/* An index before the start wraps around, and so is also `count` or more. */
static size_t from_start(ptrdiff_t index, size_t count)
{
    return index < 0 ? count + (size_t)index : (size_t)index;
}

picket_polygon_status picket_polygon_point(const picket_polygon *polygon, ptrdiff_t index,
                                           picket_point *point)
{
    size_t count = picket_polygon_count(polygon), at = from_start(index, count);
    if (!polygon || !point || at >= count)
        return PICKET_POLYGON_BAD_ARGUMENT;
    *point = (picket_point){polygon->points.items[at].x, polygon->points.items[at].y};
    return PICKET_POLYGON_OK;
}

picket_polygon_status picket_polygon_insert(picket_polygon *polygon, ptrdiff_t index,
                                            picket_point point)
{
    size_t count = picket_polygon_count(polygon), at = from_start(index, count + 1);
    if (!polygon || at > count || !is_in_range(point))
        return PICKET_POLYGON_BAD_ARGUMENT;
    if (count >= PICKET_POLYGON_POINTS_MAX)
        return PICKET_POLYGON_TOO_MANY_POINTS;
    (void)ARRAY_ADD(&polygon->points);
    struct point *place = polygon->points.items + at;
    memmove(place + 1, place, (count - at) * sizeof *place);
    *place = (struct point){point.x, point.y};
    return changed(polygon);
}

picket_polygon_status picket_polygon_append(picket_polygon *polygon, picket_point point)
{
    return picket_polygon_insert(polygon, -1, point);
}

picket_polygon_status picket_polygon_reverse(picket_polygon *polygon)
{
    if (!polygon)
        return PICKET_POLYGON_BAD_ARGUMENT;
    struct ring ring = polygon_ring(polygon);
    for (size_t i = 0; i < ring.count / 2; i++) {
        struct point front = ring.points[i];
        ring.points[i] = ring.points[ring.count - 1 - i];
        ring.points[ring.count - 1 - i] = front;
    }
    return changed(polygon);
}

picket_polygon_status picket_polygon_set_clockwise(picket_polygon *polygon, bool clockwise)
{
    if (!polygon)
        return PICKET_POLYGON_BAD_ARGUMENT;
    double area = polygon_measures_of(polygon).signed_area;
    if (area == 0)
        return PICKET_POLYGON_NO_AREA;
    if ((area < 0) == clockwise)
        return PICKET_POLYGON_OK;
    return picket_polygon_reverse(polygon);
}

static struct point edge_vector(struct ring ring, size_t edge)
{
    return point_minus(ring.points[(edge + 1) % ring.count], ring.points[edge]);
}

static double pieces_of(struct point edge, double pieces_min, double length_max)
{
    return greater(pieces_min, ceil(point_length(edge) / length_max));
}

static picket_polygon_status subdivide(picket_polygon *polygon, double pieces_min,
                                       double length_max)
{
    struct ring old = polygon_ring(polygon);
    double total = 0;
    for (size_t i = 0; i < old.count; i++)
        total += pieces_of(edge_vector(old, i), pieces_min, length_max);
    if (total > PICKET_POLYGON_POINTS_MAX)
        return PICKET_POLYGON_TOO_MANY_POINTS;

    struct ring ring = {memory_new((size_t)total, sizeof *ring.points), 0};
    for (size_t i = 0; i < old.count; i++) {
        struct point from = old.points[i], edge = edge_vector(old, i);
        int pieces = (int)pieces_of(edge, pieces_min, length_max);
        for (int k = 0; k < pieces; k++)
            ring.points[ring.count++] =
                (struct point){from.x + edge.x * k / pieces, from.y + edge.y * k / pieces};
    }
    return replace_points(polygon, ring);
}

picket_polygon_status picket_polygon_subdivide(picket_polygon *polygon, size_t pieces)
{
    return polygon && pieces ? subdivide(polygon, (double)pieces, INFINITY)
                             : PICKET_POLYGON_BAD_ARGUMENT;
}

picket_polygon_status picket_polygon_subdivide_to(picket_polygon *polygon, double length)
{
    return polygon && length > 0 ? subdivide(polygon, 1, length) : PICKET_POLYGON_BAD_ARGUMENT;
}

static bool are_within(struct point a, struct point b, double distance)
{
    return point_length(point_minus(a, b)) <= distance;
}

picket_polygon_status picket_polygon_merge_points(picket_polygon *polygon, double distance)
{
    if (!polygon || !(distance >= 0))
        return PICKET_POLYGON_BAD_ARGUMENT;
    struct ring old = polygon_ring(polygon);
    struct ring kept = {memory_new(old.count, sizeof *kept.points), 0};
    for (size_t i = 0; i < old.count; i++)
        if (i == 0 || !are_within(old.points[i], kept.points[kept.count - 1], distance))
            kept.points[kept.count++] = old.points[i];
    while (kept.count > 1 && are_within(kept.points[kept.count - 1], kept.points[0], distance))
        kept.count--;
    if (kept.count >= 3)
        return replace_points(polygon, kept);
    free(kept.points);
    return PICKET_POLYGON_TOO_FEW_POINTS;
}

struct bearing {
    double angle, distance;
    struct point point;
};

static int by_bearing(const void *left, const void *right)
{
    const struct bearing *a = left, *b = right;
    if (a->angle != b->angle)
        return a->angle < b->angle ? -1 : 1;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

picket_polygon_status picket_polygon_sort(picket_polygon *polygon)
{
    if (!polygon)
        return PICKET_POLYGON_BAD_ARGUMENT;
    /* Points in no order enclose no meaningful area, so its centre is of no use here. */
    struct point mean = polygon_measures_of(polygon).mean;
    struct ring ring = polygon_ring(polygon);
    struct bearing *bearings = memory_new(ring.count, sizeof *bearings);
    for (size_t i = 0; i < ring.count; i++) {
        struct point offset = point_minus(ring.points[i], mean);
        double angle = atan2(offset.y, offset.x);
        bearings[i] = (struct bearing){angle < 0 ? angle + 2 * M_PI : angle, point_length(offset),
                                       ring.points[i]};
    }
    qsort(bearings, ring.count, sizeof *bearings, by_bearing);
    for (size_t i = 0; i < ring.count; i++)
        ring.points[i] = bearings[i].point;
    free(bearings);
    return changed(polygon);
}

const char *picket_polygon_status_text(picket_polygon_status status)
{
    switch (status) {
    case PICKET_POLYGON_OK:
        return "done";
    case PICKET_POLYGON_BAD_ARGUMENT:
        return "an argument is missing or out of range";
    case PICKET_POLYGON_TOO_FEW_POINTS:
        return "too few points";
    case PICKET_POLYGON_TOO_MANY_POINTS:
        return "too many points";
    case PICKET_POLYGON_NO_AREA:
        return "no area";
    case PICKET_POLYGON_SELF_CROSSING:
        return "the outline crosses itself";
    case PICKET_POLYGON_APART:
        return "the polygons are apart";
    case PICKET_POLYGON_TOO_TANGLED:
        return "the outline is too tangled";
    }
    return "unknown status";
}
