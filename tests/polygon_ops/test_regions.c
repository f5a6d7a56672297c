#include "tests/polygon_ops/samples.h"

static struct point random_point(uint64_t *seed, double low, double high)
{
    double x = random_between(seed, low, high);
    return (struct point){x, random_between(seed, low, high)};
}

START_TEST(repair_keeps_both_halves_of_a_bow_tie)
{
    picket_polygon *bow = POLYGON({0, 0}, {12, 12}, {12, 0}, {0, 4});
    picket_region *region = NULL;
    ASSERT_OK(picket_polygon_repair(bow, NULL, 0, &region));
    ck_assert_uint_eq(picket_region_part_count(region), 2);
    ck_assert_double_eq(picket_polygon_signed_area(picket_region_outline(region, 0)), 54);
    ck_assert_double_eq(picket_polygon_signed_area(picket_region_outline(region, 1)), 6);
    ck_assert(!picket_region_outline(region, 2) && !picket_region_hole(region, 0, 0));
    picket_region_free(region);
    picket_polygon_free(bow);
}
END_TEST

START_TEST(repair_keeps_all_that_is_wound_around)
{
    uint64_t seed = _i;
    for (int round = 0; round < 100; round++) {
        int side = round % 2 ? 8 : 1000;
        picket_polygon *outline = sample_scribble(&seed, 4 + round / 3, side, side / 2);
        picket_polygon *hole = sample_scribble(&seed, 5, side, side / 4);
        picket_region *region = NULL;
        picket_polygon_repair(outline, (const picket_polygon *[]){hole}, 1, &region);
        for (int i = 0; i < 60; i++) {
            struct point p = random_point(&seed, 0, side);
            if (sample_region_holds(region, p) !=
                (sample_turns(outline, p) && !sample_turns(hole, p)))
                ck_abort_msg("round %d: wrong at %g, %g", round, p.x, p.y);
        }
        for (size_t i = 0; i < picket_region_part_count(region); i++)
            if (picket_polygon_self_intersects(picket_region_outline(region, i), NULL))
                ck_abort_msg("round %d: part %zu crosses itself", round, i);
        picket_region_free(region);
        picket_polygon_free(outline);
        picket_polygon_free(hole);
    }
}
END_TEST

/* Tenths are inexact, so edges that would retrace or meet each other miss by a rounding error. */
static void assert_repairs_in_tenths(struct ring ring, uint64_t *seed)
{
    for (size_t i = 0; i < ring.count; i++)
        ring.points[i] = (struct point){0.1 * ring.points[i].x, 0.1 * ring.points[i].y};
    picket_polygon *outline = polygon_from_ring(ring);
    picket_region *region = NULL;
    ASSERT_OK(picket_polygon_repair(outline, NULL, 0, &region));
    for (size_t i = 0; i < 6000 / ring.count; i++) {
        struct point p = random_point(seed, 0, 1.1);
        if (sample_region_holds(region, p) != (sample_turns(outline, p) != 0))
            ck_abort_msg("wrong at %g, %g", p.x, p.y);
    }
    picket_region_free(region);
    picket_polygon_free(outline);
}

START_TEST(repair_keeps_area_where_edges_nearly_coincide)
{
    uint64_t seed = 1;
    /* In each of these, GEOS's point for one face lies on that face's edge. */
    struct point grazed[][6] = {{{0, 2}, {10, 10}, {2, 6}, {10, 8}, {8, 4}, {11, 10}},
                                {{3, 9}, {9, 7}, {5, 1}, {11, 10}, {3, 4}, {5, 9}},
                                {{3, 3}, {4, 10}, {11, 11}, {9, 4}, {1, 4}, {9, 0}}};
    for (size_t i = 0; i < COUNT_OF(grazed); i++)
        assert_repairs_in_tenths((struct ring){grazed[i], 6}, &seed);
    for (int round = 0; round < 40; round++) {
        picket_polygon *scribble = sample_scribble(&seed, 30, 11, 6);
        assert_repairs_in_tenths(polygon_ring(scribble), &seed);
        picket_polygon_free(scribble);
    }
}
END_TEST

START_TEST(repair_refuses_a_line_and_a_hopeless_tangle)
{
    uint64_t seed = 1;
    picket_polygon *line = POLYGON({0, 0}, {1, 1}, {2, 2});
    picket_polygon *tangle = sample_scribble(&seed, 20000, 100000, 50000);
    picket_region *region = NULL;
    ck_assert_int_eq(picket_polygon_repair(line, NULL, 0, &region), PICKET_POLYGON_NO_AREA);
    ck_assert_int_eq(picket_polygon_repair(tangle, NULL, 0, &region), PICKET_POLYGON_TOO_TANGLED);
    ck_assert_int_eq(picket_polygon_grow(tangle, 1, PICKET_CORNER_ROUND, &region),
                     PICKET_POLYGON_SELF_CROSSING);
    picket_polygon_free(line);
    picket_polygon_free(tangle);
}
END_TEST

START_TEST(union_fills_holes_and_refuses_what_is_apart)
{
    picket_polygon *cup = POLYGON({0, 0}, {9, 0}, {9, 9}, {6, 9}, {6, 3}, {3, 3}, {3, 9}, {0, 9});
    picket_polygon *lid = sample_box(0, 9, 9, 1), *corner = sample_box(9, 9, 1, 1), *united = NULL;
    ck_assert_int_eq(picket_polygon_union(cup, corner, &united), PICKET_POLYGON_APART);
    ASSERT_OK(picket_polygon_union(cup, lid, &united));
    ck_assert_double_eq(picket_polygon_signed_area(united), 90);
    picket_polygon_free(cup);
    picket_polygon_free(lid);
    picket_polygon_free(corner);
    picket_polygon_free(united);
}
END_TEST

static const struct {
    picket_corner corner;
    double distance, area;
} grown_ells[] = {
    {PICKET_CORNER_MITRE, 1, 12 * 12 - 5 * 5},
    {PICKET_CORNER_BEVEL, 1, 12 * 12 - 5 * 5 - 5 * 0.5},
    {PICKET_CORNER_ROUND, 1, 12 * 12 - 5 * 5 - 5 * (1 - M_PI / 4)},
    {PICKET_CORNER_MITRE, -1, 8 * 8 - 5 * 5},
    {PICKET_CORNER_ROUND, 0, 75},
};

START_TEST(a_concave_outline_grows_with_each_corner)
{
    picket_polygon *ell = POLYGON({0, 0}, {0, 10}, {5, 10}, {5, 5}, {10, 5}, {10, 0});
    picket_region *region = NULL;
    ck_assert_int_eq(picket_polygon_grow(ell, -4, grown_ells[_i].corner, &region),
                     PICKET_POLYGON_NO_AREA);
    ASSERT_OK(picket_polygon_grow(ell, grown_ells[_i].distance, grown_ells[_i].corner, &region));
    ck_assert_double_eq_tol(sample_region_area(region), grown_ells[_i].area, 0.002);
    picket_region_free(region);
    picket_polygon_free(ell);
}
END_TEST

START_TEST(growing_follows_the_distance)
{
    uint64_t seed = _i;
    picket_polygon *star = sample_star(&seed, _i < 8 ? 7 + 4 * _i : 300, (struct point){0, 0}, 100);
    double distance = random_between(&seed, 2, 20) * (_i % 2 ? -1 : 1),
           slack = fabs(distance) / 100;
    picket_region *round = NULL, *mitred = NULL;
    ASSERT_OK(picket_polygon_grow(star, distance, PICKET_CORNER_ROUND, &round));
    ASSERT_OK(picket_polygon_grow(star, fabs(distance), PICKET_CORNER_MITRE, &mitred));
    for (int i = 0; i < 500; i++) {
        struct point p = random_point(&seed, -130, 130);
        double d = sample_distance(star, p);
        if (fabs(d - distance) > slack && sample_region_holds(round, p) != (d < distance))
            ck_abort_msg("round is wrong at %g, %g", p.x, p.y);
        if (sample_region_holds(mitred, p) ? d > 4.2 * fabs(distance) : d < fabs(distance) - slack)
            ck_abort_msg("mitred is wrong at %g, %g", p.x, p.y);
    }
    picket_region_free(round);
    picket_region_free(mitred);
    picket_polygon_free(star);
}
END_TEST

TEST_CASE(regions)
{
    tcase_add_test(tests, repair_keeps_both_halves_of_a_bow_tie);
    tcase_add_loop_test(tests, repair_keeps_all_that_is_wound_around, 0, 4);
    tcase_add_test(tests, repair_keeps_area_where_edges_nearly_coincide);
    tcase_add_test(tests, repair_refuses_a_line_and_a_hopeless_tangle);
    tcase_add_test(tests, union_fills_holes_and_refuses_what_is_apart);
    ADD_TABLE_TEST(tests, a_concave_outline_grows_with_each_corner, grown_ells);
    tcase_add_loop_test(tests, growing_follows_the_distance, 0, 12);
}
