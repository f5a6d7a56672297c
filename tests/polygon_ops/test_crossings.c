#include "lib/geom/edge_predicates.h"
#include "lib/geom/polygon_crossings.h"
#include "tests/polygon_ops/samples.h"

struct found {
    ARRAY(picket_crossing) all;
    size_t stop_after;
};

static bool collect(const picket_crossing *crossing, void *context)
{
    struct found *found = context;
    *ARRAY_ADD(&found->all) = *crossing;
    return found->all.count != found->stop_after;
}

static const struct {
    const char *name;
    struct point triangle[3];
    size_t crossings;
} against_square[] = {
    {"apart", {{20, 0}, {30, 0}, {20, 9}}, 0},
    {"inside", {{1, 1}, {5, 1}, {1, 5}}, 0},
    {"through an edge", {{5, 5}, {15, 4}, {15, 6}}, 2},
    {"corner on an edge", {{10, 5}, {15, 4}, {15, 6}}, 1},
    {"corner on a corner", {{10, 10}, {15, 11}, {11, 15}}, 1},
    {"edge on a corner", {{15, 5}, {15, 15}, {5, 15}}, 1},
    {"a hair away", {{10 + 0x1p-49, 5}, {15, 4}, {15, 6}}, 0},
    {"a shared edge, head on", {{10, 10}, {10, 0}, {15, 5}}, 3},
};

START_TEST(each_meeting_is_told_once)
{
    const struct point *p = against_square[_i].triangle;
    picket_polygon *square = sample_box(0, 0, 10, 10), *triangle = POLYGON(p[0], p[1], p[2]);
    struct found found = {0};
    ASSERT_OK(picket_polygon_crossings(square, triangle, collect, &found));
    ck_assert_msg(found.all.count == against_square[_i].crossings, "%s: %zu",
                  against_square[_i].name, found.all.count);
    ck_assert(picket_polygon_crosses(triangle, square) == (found.all.count > 0));
    free(found.all.items);
    picket_polygon_free(square);
    picket_polygon_free(triangle);
}
END_TEST

START_TEST(a_crossing_names_its_edges_and_can_stop_the_search)
{
    picket_polygon *a = sample_box(0, 0, 10, 10), *b = sample_box(5, 4, 10, 2);
    struct found found = {.stop_after = 1};
    ASSERT_OK(picket_polygon_crossings(a, b, collect, &found));
    ck_assert_uint_eq(found.all.count, 1);
    picket_crossing crossing = found.all.items[0];
    ck_assert(crossing.first_edge == 1 && crossing.at.x == 10);
    ck_assert_uint_eq(crossing.second_edge, crossing.at.y == 4 ? 0 : 2);
    free(found.all.items);
    picket_polygon_free(a);
    picket_polygon_free(b);
}
END_TEST

START_TEST(sides_are_exact)
{
    struct polygon_edge diagonal = {{12, 12}, {24, 24}};
    for (int x = 0; x < 64; x++)
        for (int y = 0; y < 64; y++) {
            struct point p = {0.5 + x * 0x1p-53, 0.5 + y * 0x1p-53};
            if (polygon_edge_side(diagonal, p) != (y > x) - (y < x))
                ck_abort_msg("wrong side at %d, %d", x, y);
        }
}
END_TEST

static void assert_all_pairs_found(struct ring a, struct ring b, struct found *found)
{
    struct polygon_edges first = polygon_edges_of(&a, 1), second = polygon_edges_of(&b, 1);
    unsigned char *told = memory_new(a.count, b.count);
    for (size_t i = 0; i < found->all.count; i++)
        told[found->all.items[i].first_edge * b.count + found->all.items[i].second_edge]++;
    for (size_t i = 0; i < a.count; i++)
        for (size_t k = 0; k < b.count; k++) {
            struct point at;
            bool meets = (a.points != b.points || i < k) &&
                         polygon_edges_meet(first.items[i], second.items[k], &at);
            if (told[i * b.count + k] != meets)
                ck_abort_msg("edges %zu and %zu were told %d times", i, k, told[i * b.count + k]);
        }
    free(told);
    free(first.items);
    free(second.items);
    free(found->all.items);
}

START_TEST(the_search_finds_what_trying_every_pair_finds)
{
    uint64_t seed = _i;
    picket_polygon *shapes[2];
    for (int i = 0; i < 2; i++)
        shapes[i] = _i % 2 ? sample_scribble(&seed, 700, 40, 1 + _i)
                           : sample_star(&seed, 600 + i, (struct point){9e8 + i * _i, -9e8}, 50);
    struct ring a = polygon_ring(shapes[0]), b = polygon_ring(shapes[1]);
    struct found between = {0}, within = {0};
    polygon_crossings(&a, 1, &b, 1, collect, &between);
    polygon_self_crossings(&a, 1, collect, &within);
    for (size_t i = 0; i < between.all.count; i += 50) {
        struct point at = {between.all.items[i].at.x, between.all.items[i].at.y};
        if (fabs(sample_distance(shapes[0], at)) + fabs(sample_distance(shapes[1], at)) > 1e-6)
            ck_abort_msg("crossing %zu is off an outline", i);
    }
    assert_all_pairs_found(a, b, &between);
    assert_all_pairs_found(a, a, &within);
    picket_polygon_free(shapes[0]);
    picket_polygon_free(shapes[1]);
}
END_TEST

START_TEST(touching_and_retracing_agree_with_geos)
{
    uint64_t seed = 7;
    GEOSContextHandle_t geos = GEOS_init_r();
    for (int round = 0; round < 3000; round++) {
        picket_polygon *a = sample_scribble(&seed, 3 + round % 4, 6, 3);
        picket_polygon *b = sample_scribble(&seed, 4, 6, 2);
        struct ring ring_a = polygon_ring(a), ring_b = polygon_ring(b);
        GEOSGeometry *line_a = geos_line(geos, ring_a, 0, ring_a.count);
        GEOSGeometry *line_b = geos_line(geos, ring_b, 0, ring_b.count);
        if (picket_polygon_self_intersects(a, NULL) == GEOSisSimple_r(geos, line_a))
            ck_abort_msg("round %d: self-intersection differs", round);
        double gap = 0;
        GEOSDistance_r(geos, line_a, line_b, &gap);
        bool have_edges = picket_polygon_radius(a) > 0 && picket_polygon_radius(b) > 0;
        if (have_edges && picket_polygon_crosses(a, b) != (gap == 0))
            ck_abort_msg("round %d: crossing differs", round);
        geos_destroy(geos, line_a);
        geos_destroy(geos, line_b);
        picket_polygon_free(a);
        picket_polygon_free(b);
    }
    GEOS_finish_r(geos);
}
END_TEST

/* The boxes of its edges all overlap, so a quadratic search would run past the suite's limit. */
START_TEST(one_crossing_is_found_among_100000_slanted_teeth)
{
    picket_polygon *comb = polygon_from_ring((struct ring){0});
    for (int i = 0; i < 99998; i++) {
        double along = i == 70001 ? i + 2.5 : i, out = i % 2 * 1e6;
        picket_polygon_append(comb, (picket_point){along + out, out - along});
    }
    picket_polygon_append(comb, (picket_point){1e5 - 9, -1e5 - 9});
    picket_polygon_append(comb, (picket_point){-9, -9});
    picket_crossing where;
    ck_assert(picket_polygon_self_intersects(comb, &where));
    ck_assert(where.first_edge >= 70000 && where.second_edge <= 70003);
    picket_polygon_free(comb);
}
END_TEST

START_TEST(distance_agrees_with_geos)
{
    uint64_t seed = 3;
    GEOSContextHandle_t geos = GEOS_init_r();
    int seen[3] = {0};
    for (int round = 0; round < 300; round++) {
        picket_polygon *shapes[2];
        GEOSGeometry *areas[2], *lines[2];
        for (int i = 0; i < 2; i++) {
            struct point center = {random_between(&seed, 0, 40), random_between(&seed, 0, 40)};
            shapes[i] = sample_star(&seed, 5 + round % 70, center, random_below(&seed, 2) ? 9 : 90);
            areas[i] = sample_to_geos(geos, shapes[i]);
            lines[i] = GEOSBoundary_r(geos, areas[i]);
        }
        int holds =
            GEOSContains_r(geos, areas[0], areas[1]) + 2 * GEOSWithin_r(geos, areas[0], areas[1]);
        double wanted = 0, distance = 0;
        picket_holder holder = PICKET_HOLDER_NEITHER;
        GEOSDistance_r(geos, lines[0], lines[1], &wanted);
        picket_polygon_distance(shapes[0], shapes[1], &distance, &holder);
        if ((int)holder != holds || fabs(distance - (holds ? -wanted : wanted)) > 1e-9)
            ck_abort_msg("round %d: %g and %d, not %g and %d", round, distance, holder, wanted,
                         holds);
        seen[holder]++;
        for (int i = 0; i < 2; i++) {
            geos_destroy(geos, areas[i]);
            geos_destroy(geos, lines[i]);
            picket_polygon_free(shapes[i]);
        }
    }
    ck_assert(seen[0] > 10 && seen[1] > 10 && seen[2] > 10);
    GEOS_finish_r(geos);
}
END_TEST

TEST_CASE(crossings)
{
    ADD_TABLE_TEST(tests, each_meeting_is_told_once, against_square);
    tcase_add_test(tests, a_crossing_names_its_edges_and_can_stop_the_search);
    tcase_add_test(tests, sides_are_exact);
    tcase_add_loop_test(tests, the_search_finds_what_trying_every_pair_finds, 0, 8);
    tcase_add_test(tests, touching_and_retracing_agree_with_geos);
    tcase_add_test(tests, one_crossing_is_found_among_100000_slanted_teeth);
    tcase_add_test(tests, distance_agrees_with_geos);
}
