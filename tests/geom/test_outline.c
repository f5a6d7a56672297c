#include <math.h>
#include <stdlib.h>

#include "lib/base/memory.h"
#include "tests/geom/scene.h"
#include "tests/support/suite.h"

/* A square with a gable on its left side, a hole, and a repeated point. */
static struct outline *house_new(void)
{
    struct point outer[] = {{0, 0}, {100, 0}, {100, 0}, {100, 100}, {0, 100}, {-30, 40}};
    struct point hole[] = {{40, 40}, {60, 40}, {60, 60}, {40, 60}};
    struct ring rings[] = {{outer, COUNT_OF(outer)}, {hole, COUNT_OF(hole)}};
    return outline_new_polygon(rings, COUNT_OF(rings));
}

static void expect_distance(const struct outline *outline, struct point p, double want)
{
    const struct kernel *kernels[KERNELS_MAX];
    for (size_t k = kernels_here(kernels); k-- > 0;) {
        double got = outline_distance(outline, kernels[k], p);
        struct estimate bounds = outline_estimate(outline, kernels[k], p);
        if (got != want || signbit(got) != signbit(want) || bounds.low > want || bounds.high < want)
            ck_abort_msg("%s at (%g, %g): %.17g, from %g to %g, not %.17g", kernel_name(kernels[k]),
                         p.x, p.y, got, bounds.low, bounds.high, want);
    }
}

static const struct {
    struct point p;
    double distance;
} places[] = {
    {{130, 140}, 50},                  /* past a corner */
    {{100, 0}, 0},                     /* the repeated point */
    {{-30, 40}, 0},                    /* a vertex */
    {{-3, 4}, 0},                      /* on a slope */
    {{-10, 80}, 0},                    /* on a slope of irrational length */
    {{-19, 17}, 5},                    /* beside a slope */
    {{100.1, 33.3}, 100.1 - 100},      /* beside an upright edge */
    {{77.7, 0.3}, -0.3},               /* above a level edge */
    {{50, 1e-300}, -1e-300},           /* barely inside */
    {{50, -1e-300}, 1e-300},           /* barely outside */
    {{50, -0.0}, 0},                   /* on a level edge */
    {{50, 50}, 10},                    /* in the hole */
    {{40, 50}, 0},                     /* on the hole's edge */
    {{30, 40}, -10},                   /* level with the hole's floor and the gable's tip */
    {{-40, 40}, 10},                   /* the same, outside */
    {{COORDINATE_MAX, 50}, 1e9 - 100}, /* as far as can be */
};

START_TEST(distances_are_exact)
{
    struct outline *house = house_new();
    expect_distance(house, places[_i].p, places[_i].distance);
    outline_free(house);
}
END_TEST

static const struct {
    struct point from, to;
    double distance;
} paths[] = {
    {{-500, 20}, {500, 20}, 0},   /* right through */
    {{90, 110}, {110, 90}, 0},    /* grazing a corner */
    {{-50, 100}, {150, 100}, 0},  /* along an edge */
    {{110, 100}, {150, 100}, 10}, /* in line with one */
    {{-50, 107}, {150, 107}, 7},  /* passing by */
    {{10, 10}, {20, 20}, 0},      /* wholly inside */
    {{45, 50}, {52, 50}, 5},      /* wholly in the hole */
    {{130, 140}, {130, 140}, 50}, /* standing still */
};

START_TEST(paths_are_exact_either_way)
{
    struct outline *house = house_new();
    const struct kernel *kernel = kernel_find(NULL);
    struct point from = paths[_i].from, to = paths[_i].to;
    ck_assert_double_eq(outline_path_distance(house, kernel, from, to, 50), paths[_i].distance);
    ck_assert_double_eq(outline_path_distance(house, kernel, to, from, 50), paths[_i].distance);
    outline_free(house);
}
END_TEST

START_TEST(circles_are_exact)
{
    const struct kernel *kernel = kernel_find(NULL);
    struct outline *circle = outline_new_ellipse((struct point){9e8, 0}, (struct point){50, 50}, 9);
    struct point points[] = {{9e8 + 30, 40}, {9e8, 0}, {9e8 - 60, 80}};
    const double distances[] = {0, -50, 50};
    struct estimate estimates[COUNT_OF(points)];
    double gaps[COUNT_OF(points)];
    outline_estimate_group(circle, kernel, points, COUNT_OF(points), estimates);
    outline_gap_group(circle, kernel, points, COUNT_OF(points), gaps);
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        expect_distance(circle, points[i], distances[i]);
        ck_assert(estimates[i].low == distances[i] && estimates[i].high == distances[i]);
        ck_assert(gaps[i] <= distances[i] && gaps[i] > distances[i] - 0.01);
    }
    struct point east = {9e8 + 500, 80}, south = {9e8 + 60, -400};
    ck_assert_double_eq(outline_path_distance(circle, kernel, points[2], east, 100), 30);
    ck_assert_double_eq(outline_path_distance(circle, kernel, points[2], south, 100), 0);
    outline_free(circle);
}
END_TEST

START_TEST(a_direction_is_within_a_bit_of_the_c_librarys)
{
    for (int step = -45000; step < 45000; step += 7) {
        struct point direction = point_direction(step / 1000.0);
        double radians = step / 1000.0 * (M_PI / 180);
        if (fabs(direction.x - cos(radians)) > 0x1p-53 ||
            fabs(direction.y - sin(radians)) > 0x1p-53)
            ck_abort_msg("wrong at %d thousandths of a degree", step);
    }
}
END_TEST

START_TEST(rectangles_turn_clockwise)
{
    struct point center = {10, 20}, size = {40, 10};
    for (int quarters = -5; quarters <= 5; quarters += 2) {
        struct outline *upright = outline_new_rectangle(center, size, 90.0 * quarters);
        expect_distance(upright, (struct point){15, 40}, 0);
        expect_distance(upright, (struct point){18, 20}, 3);
        outline_free(upright);
    }
    struct outline *turned = outline_new_rectangle(center, size, 30);
    struct point end = {10 + 25 * cos(M_PI / 6), 20 - 25 * sin(M_PI / 6)};
    ck_assert_double_eq_tol(outline_distance(turned, kernel_find(NULL), end), 5, 1e-12);
    outline_free(turned);
}
END_TEST

START_TEST(ellipses_are_within_their_tolerance)
{
    struct point radii = {1000, 999.0 / (1 + 30 * _i)};
    struct outline *ellipse = outline_new_ellipse((struct point){0, 0}, radii, 45);
    double worst = 0;
    for (int i = 0; i < 5000; i++) {
        double x = radii.x * cos(i), y = radii.y * sin(i);
        struct point p = {(x + y) * M_SQRT1_2, (y - x) * M_SQRT1_2};
        worst = fmax(worst, fabs(outline_distance(ellipse, kernel_find(NULL), p)));
    }
    ck_assert_double_le(worst, radii.x * 0.0005);
    outline_free(ellipse);
}
END_TEST

START_TEST(winding_changes_no_bit)
{
    struct dice dice = dice_new(1);
    struct ring ring = ring_star(&dice, (struct point){650000.1, 3.3}, 200, 0.5, 50);
    struct point reversed[50];
    for (size_t i = 0; i < ring.count; i++)
        reversed[i] = ring.points[ring.count - 1 - i];
    struct outline *one = outline_new_polygon(&ring, 1);
    struct outline *other = outline_new_polygon(&(struct ring){reversed, ring.count}, 1);
    for (int i = 0; i < 2000; i++) {
        struct point p = scene_point(&dice, one);
        expect_distance(other, p, outline_distance(one, kernel_find(NULL), p));
    }
    outline_free(one);
    outline_free(other);
    free(ring.points);
}
END_TEST

static const struct {
    double radius;
    size_t count;
} extremes[] = {{1e-300, 5}, {1e-30, 200}, {1e-12, 200}, {COORDINATE_MAX, 5}, {5000, 100000}};

START_TEST(extreme_outlines_measure_as_the_plain_loop)
{
    struct dice dice = dice_new(_i);
    struct ring ring =
        ring_star(&dice, (struct point){0, 0}, extremes[_i].radius, 0.01, extremes[_i].count);
    struct outline *outline = outline_new_polygon(&ring, 1);
    for (int i = 0; i < 60; i++) {
        struct point p = scene_point(&dice, outline);
        expect_distance(outline, p, plain_distance(outline, p));
    }
    outline_free(outline);
    free(ring.points);
}
END_TEST

TEST_CASE(outline)
{
    ADD_TABLE_TEST(tests, distances_are_exact, places);
    ADD_TABLE_TEST(tests, paths_are_exact_either_way, paths);
    tcase_add_test(tests, circles_are_exact);
    tcase_add_test(tests, a_direction_is_within_a_bit_of_the_c_librarys);
    tcase_add_test(tests, rectangles_turn_clockwise);
    tcase_add_loop_test(tests, ellipses_are_within_their_tolerance, 0, 2);
    tcase_add_test(tests, winding_changes_no_bit);
    ADD_TABLE_TEST(tests, extreme_outlines_measure_as_the_plain_loop, extremes);
}
