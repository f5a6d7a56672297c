/* A ring's area, perimeter, bounds and centroid. */
#include <float.h>

#include "lib/geom/polygon.h"
#include "lib/geom/segment.h"

static void measure_extent(struct ring ring, struct polygon_measures *measures)
{
    struct point origin = ring.points[0], sum = {0, 0};
    struct box box = {origin, origin};
    for (size_t i = 0; i < ring.count; i++) {
        struct point p = ring.points[i], lowest = ring.points[measures->lowest];
        box.min = (struct point){lesser(box.min.x, p.x), lesser(box.min.y, p.y)};
        box.max = (struct point){greater(box.max.x, p.x), greater(box.max.y, p.y)};
        if (p.y < lowest.y || (p.y == lowest.y && p.x < lowest.x))
            measures->lowest = i;
        sum.x += p.x - origin.x;
        sum.y += p.y - origin.y;
        measures->perimeter += point_length(point_minus(ring.points[(i + 1) % ring.count], p));
    }
    measures->box = box;
    measures->mean = (struct point){origin.x + sum.x / ring.count, origin.y + sum.y / ring.count};
}

/* Sums triangles about the first point: about zero, a small outline far away would lose its digits.
 */
static void measure_area(struct ring ring, struct polygon_measures *measures)
{
    struct point origin = ring.points[0], moment = {0, 0};
    double twice_area = 0, noise = 0;
    for (size_t i = 2; i < ring.count; i++) {
        struct point a = point_minus(ring.points[i - 1], origin);
        struct point b = point_minus(ring.points[i], origin);
        double cross = point_cross(a, b);
        twice_area += cross;
        noise += 2 * DBL_EPSILON * (fabs(a.x * b.y) + fabs(a.y * b.x));
        moment.x += (a.x + b.x) * cross;
        moment.y += (a.y + b.y) * cross;
    }
    measures->disc.center = measures->mean;
    if (fabs(twice_area) <= noise)
        return;
    measures->signed_area = twice_area / 2;
    measures->disc.center = (struct point){origin.x + moment.x / (3 * twice_area),
                                           origin.y + moment.y / (3 * twice_area)};
}

struct polygon_measures polygon_measure(struct ring ring)
{
    struct polygon_measures measures = {0};
    if (ring.count == 0)
        return measures;
    measure_extent(ring, &measures);
    measure_area(ring, &measures);
    struct disc *disc = &measures.disc;
    for (size_t i = 0; i < ring.count; i++)
        disc->radius =
            greater(disc->radius, point_length(point_minus(ring.points[i], disc->center)));
    return measures;
}
