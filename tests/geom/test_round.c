/* Finely drawn curves, from whose centre every edge is about equally far. */
#include <math.h>
#include <stdlib.h>

#include "lib/base/memory.h"
#include "lib/geom/kernel_types.h"
#include "tests/geom/scene.h"
#include "tests/support/suite.h"

enum { VERTICES = 20000, POINTS = 40 };

static const struct curve {
    struct point center;
    double turns;  /* less than 1 leaves a chord, and so moves the centroid off the centre */
    double squash; /* of one axis */
    double grid;   /* to which the vertices are rounded; 0 for none */
    bool is_hole;
} curves[] = {
    {{0, 0}, 1, 1, 0, false},     {{650000.1, -3.3}, 1, 1, 0, false}, {{0, 0}, 1, 1, 0.001, false},
    {{10, 20}, 0.7, 1, 0, false}, {{0, 0}, 1, 0.999, 0, false},       {{3000, 1000}, 1, 1, 0, true},
};

static struct outline *curve_new(const struct curve *curve)
{
    struct point square[] = {{-2e4, -2e4}, {2e4, -2e4}, {2e4, 2e4}, {-2e4, 2e4}};
    struct point *points = memory_new(VERTICES, sizeof *points);
    for (size_t i = 0; i < VERTICES; i++) {
        double angle = 2 * M_PI * curve->turns * (double)i / VERTICES;
        struct point p = {curve->center.x + 6000 * cos(angle),
                          curve->center.y + 6000 * curve->squash * sin(angle)};
        points[i] = curve->grid > 0 ? (struct point){round(p.x / curve->grid) * curve->grid,
                                                     round(p.y / curve->grid) * curve->grid}
                                    : p;
    }
    struct ring rings[] = {{square, COUNT_OF(square)}, {points, VERTICES}};
    struct outline *outline = outline_new_polygon(rings + !curve->is_hole, 1 + curve->is_hole);
    free(points);
    return outline;
}

static size_t spans_opened;

static uint32_t count_span(const struct edges *edges, uint32_t first, const struct lane_path *path,
                           float reach)
{
    spans_opened++;
    return kernel_scalar.edges_near(edges, first, path, reach);
}

START_TEST(few_edges_are_measured_near_the_centre)
{
    static const double spreads[] = {0, 0.01, 5, 4000};
    struct outline *outline = curve_new(&curves[_i]);
    struct kernel counting = kernel_scalar;
    counting.edges_near = count_span;
    struct dice dice = dice_new(_i);
    for (size_t s = 0; s < COUNT_OF(spreads); s++) {
        spans_opened = 0;
        for (int i = 0; i < POINTS; i++) {
            struct point p = dice_near(&dice, curves[_i].center, spreads[s]);
            double distance = outline_distance(outline, &counting, p);
            ck_assert_double_eq(distance, outline_distance(outline, kernel_find(NULL), p));
            if (i < 5 && spreads[s] > 0)
                ck_assert_double_eq(distance, plain_distance(outline, p));
            else if (i == 0)
                ck_assert_double_eq_tol(distance, plain_distance(outline, p), 1e-6);
        }
        ck_assert_msg(spans_opened / POINTS <= VERTICES / KERNEL_LANES / 20,
                      "%zu spans are opened within %g", spans_opened / POINTS, spreads[s]);
    }
    outline_free(outline);
}
END_TEST

TEST_CASE(round)
{
    ADD_TABLE_TEST(tests, few_edges_are_measured_near_the_centre, curves);
}
