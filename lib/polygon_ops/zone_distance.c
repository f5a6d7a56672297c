#include "lib/polygon_ops/zone_distance.h"

#include <math.h>

#include "lib/geom/polygon_distance.h"

static double distance_to(const struct outline *outline, struct point p)
{
    return outline_distance(outline, kernel_find(NULL), p);
}

static double furthest_from(const struct outline *outline, struct point p)
{
    size_t count = 0;
    const struct ring *outer = outline_rings(outline, &count);
    if (count == 0) {
        struct disc disc = outline_disc(outline);
        return hypot(disc.center.x - p.x, disc.center.y - p.y) + disc.radius;
    }
    double furthest = 0;
    for (size_t i = 0; i < outer->count; i++)
        furthest = fmax(furthest, hypot(outer->points[i].x - p.x, outer->points[i].y - p.y));
    return furthest;
}

static struct zone_distance from_circle(struct disc circle, const struct outline *other,
                                        picket_holder circle_holds, picket_holder other_holds)
{
    double to_center = distance_to(other, circle.center);
    if (to_center < -circle.radius)
        return (struct zone_distance){to_center + circle.radius, other_holds};
    double furthest = furthest_from(other, circle.center);
    if (furthest < circle.radius)
        return (struct zone_distance){furthest - circle.radius, circle_holds};
    return (struct zone_distance){fmax(to_center - circle.radius, 0), PICKET_HOLDER_NEITHER};
}

/* For edges that do not meet: whether any ring of `rings` lies in `outline`. */
static bool holds_any(const struct outline *outline, const struct ring *rings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (distance_to(outline, rings[i].points[0]) < 0)
            return true;
    return false;
}

struct zone_distance zone_distance_between(const struct outline *first,
                                           const struct outline *second)
{
    size_t a_count = 0, b_count = 0;
    const struct ring *a = outline_rings(first, &a_count), *b = outline_rings(second, &b_count);
    if (a_count == 0)
        return from_circle(outline_disc(first), second, PICKET_HOLDER_FIRST, PICKET_HOLDER_SECOND);
    if (b_count == 0)
        return from_circle(outline_disc(second), first, PICKET_HOLDER_SECOND, PICKET_HOLDER_FIRST);

    double gap = polygon_gap(a, a_count, b, b_count);
    bool b_in_a = holds_any(first, b, b_count), a_in_b = holds_any(second, a, a_count);
    /* Each has a ring in the other when one covers a hole of the other. */
    if (gap == 0 || (a_in_b && b_in_a))
        return (struct zone_distance){0, PICKET_HOLDER_NEITHER};
    if (a_in_b || b_in_a)
        return (struct zone_distance){-gap, b_in_a ? PICKET_HOLDER_FIRST : PICKET_HOLDER_SECOND};
    return (struct zone_distance){gap, PICKET_HOLDER_NEITHER};
}
