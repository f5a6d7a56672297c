#include "tests/polygon_ops/samples.h"

picket_polygon *sample_box(double x, double y, double width, double height)
{
    return POLYGON({x, y}, {x + width, y}, {x + width, y + height}, {x, y + height});
}

picket_polygon *sample_star(uint64_t *seed, size_t count, struct point center, double radius)
{
    picket_polygon *star = polygon_from_ring((struct ring){0});
    for (size_t i = 0; i < count; i++) {
        double angle = 2 * M_PI * i / count, out = radius * random_between(seed, 0.3, 1);
        picket_polygon_append(
            star, (picket_point){center.x + out * cos(angle), center.y + out * sin(angle)});
    }
    return star;
}

picket_polygon *sample_scribble(uint64_t *seed, size_t count, int side, int step_max)
{
    picket_polygon *scribble = polygon_from_ring((struct ring){0});
    double at[] = {(double)random_below(seed, side), (double)random_below(seed, side)};
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 2; axis++) {
            double step = (double)random_below(seed, 2 * step_max + 1) - step_max;
            at[axis] = fmin(fmax(at[axis] + step, 0), side);
        }
        picket_polygon_append(scribble, (picket_point){at[0], at[1]});
    }
    return scribble;
}

GEOSGeometry *sample_to_geos(GEOSContextHandle_t geos, const picket_polygon *polygon)
{
    struct ring ring = polygon_ring(polygon);
    return geos_polygon(geos, &ring, 1);
}

int sample_turns(const picket_polygon *polygon, struct point p)
{
    struct ring ring = polygon_ring(polygon);
    double angle = 0;
    for (size_t i = 0; i < ring.count; i++) {
        struct point a = ring.points[i], b = ring.points[(i + 1) % ring.count];
        angle += remainder(atan2(b.y - p.y, b.x - p.x) - atan2(a.y - p.y, a.x - p.x), 2 * M_PI);
    }
    return (int)lround(angle / (2 * M_PI));
}

double sample_distance(const picket_polygon *polygon, struct point p)
{
    struct ring ring = polygon_ring(polygon);
    double least = INFINITY;
    for (size_t i = 0; i < ring.count; i++) {
        struct point a = ring.points[i], b = ring.points[(i + 1) % ring.count];
        double x = b.x - a.x, y = b.y - a.y;
        double along = ((p.x - a.x) * x + (p.y - a.y) * y) / (x * x + y * y);
        along = fmin(fmax(along, 0), 1);
        least = fmin(least, hypot(a.x + along * x - p.x, a.y + along * y - p.y));
    }
    return sample_turns(polygon, p) ? -least : least;
}

bool sample_region_holds(const picket_region *region, struct point p)
{
    int turns = 0;
    for (size_t i = 0; i < picket_region_part_count(region); i++) {
        turns += sample_turns(picket_region_outline(region, i), p);
        for (size_t k = 0; k < picket_region_hole_count(region, i); k++)
            turns += sample_turns(picket_region_hole(region, i, k), p);
    }
    if (turns != 0 && turns != 1)
        ck_abort_msg("parts overlap, or a ring runs the wrong way, at %g, %g", p.x, p.y);
    return turns == 1;
}

double sample_region_area(const picket_region *region)
{
    double area = 0;
    for (size_t i = 0; i < picket_region_part_count(region); i++) {
        area += picket_polygon_signed_area(picket_region_outline(region, i));
        for (size_t k = 0; k < picket_region_hole_count(region, i); k++)
            area += picket_polygon_signed_area(picket_region_hole(region, i, k));
    }
    return area;
}

void sample_assert_same(const picket_polygon *polygon, picket_polygon *expected)
{
    struct ring got = polygon_ring(polygon), wanted = polygon_ring(expected);
    ck_assert_uint_eq(got.count, wanted.count);
    for (size_t i = 0; i < got.count; i++)
        if (got.points[i].x != wanted.points[i].x || got.points[i].y != wanted.points[i].y)
            ck_abort_msg("point %zu is %g, %g", i, got.points[i].x, got.points[i].y);
    picket_polygon_free(expected);
}
