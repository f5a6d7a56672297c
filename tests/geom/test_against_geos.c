#include <math.h>

#include "tests/geom/geos_shape.h"
#include "tests/geom/scene.h"
#include "tests/support/suite.h"

struct pair {
    GEOSContextHandle_t geos;
    struct outline *outline;
    GEOSGeometry *shape, *boundary;
};

/* Uses up `other`. */
static double geos_distance(const struct pair *pair, const GEOSGeometry *part, GEOSGeometry *other)
{
    double distance = NAN;
    GEOSDistance_r(pair->geos, part, other, &distance);
    GEOSGeom_destroy_r(pair->geos, other);
    return distance;
}

static double geos_signed_distance(const struct pair *pair, struct point p)
{
    GEOSGeometry *point = GEOSGeom_createPointFromXY_r(pair->geos, p.x, p.y);
    double sign = GEOSIntersects_r(pair->geos, pair->shape, point) ? -1 : 1;
    return sign * geos_distance(pair, pair->boundary, point);
}

static double geos_path_distance(const struct pair *pair, struct point from, struct point to)
{
    GEOSCoordSequence *ends = GEOSCoordSeq_create_r(pair->geos, 2, 2);
    GEOSCoordSeq_setXY_r(pair->geos, ends, 0, from.x, from.y);
    GEOSCoordSeq_setXY_r(pair->geos, ends, 1, to.x, to.y);
    return geos_distance(pair, pair->shape, GEOSGeom_createLineString_r(pair->geos, ends));
}

static void compare_places(const struct pair *pair, struct dice *dice)
{
    const struct kernel *kernel = kernel_find(NULL);
    struct disc disc = outline_disc(pair->outline);
    struct point from = scene_point(dice, pair->outline), to = scene_point(dice, pair->outline);
    double size = disc.radius + hypot(from.x - disc.center.x, from.y - disc.center.y);
    double got = outline_distance(pair->outline, kernel, from);
    double want = geos_signed_distance(pair, from);
    if (!(fabs(got - want) <= size * 1e-14))
        ck_abort_msg("distance %.17g, but GEOS has %.17g", got, want);

    size += hypot(to.x - from.x, to.y - from.y);
    got = outline_path_distance(pair->outline, kernel, from, to, INFINITY);
    want = geos_path_distance(pair, from, to);
    if (!(fabs(got - want) <= size * 1e-14))
        ck_abort_msg("path distance %.17g, but GEOS has %.17g", got, want);
}

static void compare_centroid(const struct pair *pair)
{
    struct disc disc = outline_disc(pair->outline);
    GEOSGeometry *center = GEOSGeom_createPointFromXY_r(pair->geos, disc.center.x, disc.center.y);
    double apart = geos_distance(pair, center, GEOSGetCentroid_r(pair->geos, pair->shape));
    GEOSGeom_destroy_r(pair->geos, center);
    ck_assert_double_le(apart, disc.radius * 1e-6);
}

START_TEST(random_shapes_measure_as_in_geos)
{
    struct pair pair = {.geos = GEOS_init_r()};
    for (unsigned seed = 0; seed < 200; seed++) {
        struct dice dice = dice_new(seed);
        pair.outline = scene_outline(&dice, 3 + dice_below(&dice, seed % 10 ? 60 : 2000));
        pair.shape = geos_shape_of(pair.geos, pair.outline);
        pair.boundary = GEOSBoundary_r(pair.geos, pair.shape);
        ck_assert_msg(GEOSisValid_r(pair.geos, pair.shape) == 1, "shape %u is not valid", seed);
        compare_centroid(&pair);
        for (int i = 0; i < 60; i++)
            compare_places(&pair, &dice);
        GEOSGeom_destroy_r(pair.geos, pair.boundary);
        GEOSGeom_destroy_r(pair.geos, pair.shape);
        outline_free(pair.outline);
    }
    GEOS_finish_r(pair.geos);
}
END_TEST

TEST_CASE(against_geos)
{
    tcase_add_test(tests, random_shapes_measure_as_in_geos);
}
