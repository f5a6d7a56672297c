#include "tests/polygon_ops/samples.h"

START_TEST(negative_indexes_count_from_the_end)
{
    picket_polygon *polygon = NULL;
    ASSERT_OK(picket_polygon_new(NULL, 0, &polygon));
    ASSERT_OK(picket_polygon_insert(polygon, -1, (picket_point){2, 0}));
    ASSERT_OK(picket_polygon_append(polygon, (picket_point){4, 0}));
    ASSERT_OK(picket_polygon_insert(polygon, -2, (picket_point){3, 0}));
    ASSERT_OK(picket_polygon_insert(polygon, -4, (picket_point){0, 0}));
    ASSERT_OK(picket_polygon_insert(polygon, 1, (picket_point){1, 0}));
    sample_assert_same(polygon, POLYGON({0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}));
    picket_point point;
    ASSERT_OK(picket_polygon_point(polygon, -2, &point));
    ck_assert_double_eq(point.x, 3);
    picket_polygon_free(polygon);
}
END_TEST

START_TEST(bad_arguments_fail_and_change_nothing)
{
    picket_polygon *box = sample_box(0, 0, 4, 2), *made = box;
    picket_region *region = NULL;
    picket_point point = {1, 1};
    double distance = 0;
    const picket_polygon_status statuses[] = {
        picket_polygon_new(NULL, 3, &made),
        picket_polygon_new(&point, 1, NULL),
        picket_polygon_new(&(picket_point){0, INFINITY}, 1, &made),
        picket_polygon_point(box, 4, &point),
        picket_polygon_point(box, -5, &point),
        picket_polygon_point(box, PTRDIFF_MIN, &point),
        picket_polygon_point(box, 0, NULL),
        picket_polygon_append(NULL, point),
        picket_polygon_append(box, (picket_point){NAN, 0}),
        picket_polygon_append(box, (picket_point){0, -2e9}),
        picket_polygon_insert(box, 5, point),
        picket_polygon_insert(box, -6, point),
        picket_polygon_reverse(NULL),
        picket_polygon_set_clockwise(NULL, true),
        picket_polygon_subdivide(box, 0),
        picket_polygon_subdivide_to(box, 0),
        picket_polygon_subdivide_to(box, NAN),
        picket_polygon_merge_points(box, -1),
        picket_polygon_merge_points(box, NAN),
        picket_polygon_sort(NULL),
        picket_polygon_bounds(box, &point, NULL),
        picket_polygon_centroid(NULL, &point),
        picket_polygon_lowest(box, NULL),
        picket_polygon_crossings(box, box, NULL, NULL),
        picket_polygon_distance(box, NULL, &distance, NULL),
        picket_polygon_distance(box, box, NULL, NULL),
        picket_polygon_union(box, NULL, &made),
        picket_polygon_union(box, box, NULL),
        picket_polygon_repair(box, NULL, 1, &region),
        picket_polygon_repair(box, (const picket_polygon *[]){NULL}, 1, &region),
        picket_polygon_grow(box, NAN, PICKET_CORNER_ROUND, &region),
        picket_polygon_grow(box, 1, (picket_corner)3, &region),
        picket_polygon_grow(box, 1, PICKET_CORNER_ROUND, NULL),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        ck_assert_msg(statuses[i] == PICKET_POLYGON_BAD_ARGUMENT, "call %zu: %d", i, statuses[i]);
    ck_assert_int_eq(picket_polygon_subdivide(box, SIZE_MAX), PICKET_POLYGON_TOO_MANY_POINTS);
    ck_assert_int_eq(picket_polygon_subdivide_to(box, 1e-320), PICKET_POLYGON_TOO_MANY_POINTS);
    ck_assert_int_eq(picket_polygon_merge_points(box, 3), PICKET_POLYGON_TOO_FEW_POINTS);
    ck_assert(!made && !region && !picket_polygon_copy(NULL) && !picket_region_hole(NULL, 0, 0));
    ck_assert(isnan(picket_polygon_area(NULL)) && isnan(picket_polygon_radius(NULL)));
    ck_assert(!picket_polygon_crosses(box, NULL) && !picket_polygon_self_intersects(NULL, NULL));
    sample_assert_same(box, sample_box(0, 0, 4, 2));
    picket_polygon_free(box);
}
END_TEST

START_TEST(a_polygon_without_area_has_defined_answers)
{
    picket_polygon *empty = polygon_from_ring((struct ring){0});
    picket_polygon *line = POLYGON({0, 0}, {0.1, 0.3}, {0.5, 1.5});
    picket_point point;
    ck_assert_int_eq(picket_polygon_centroid(empty, &point), PICKET_POLYGON_TOO_FEW_POINTS);
    ASSERT_OK(picket_polygon_sort(empty));
    ASSERT_OK(picket_polygon_subdivide(empty, 2));
    ck_assert(!picket_polygon_crosses(empty, line) && !picket_polygon_crosses(line, empty));
    ck_assert_int_eq(picket_polygon_winding(line), PICKET_WINDING_NONE);
    ck_assert_int_eq(picket_polygon_set_clockwise(line, true), PICKET_POLYGON_NO_AREA);
    ASSERT_OK(picket_polygon_centroid(line, &point));
    ck_assert_double_eq_tol(point.y, 0.6, 1e-12);
    picket_polygon_free(empty);
    picket_polygon_free(line);
}
END_TEST

START_TEST(measures_agree_with_geos)
{
    uint64_t seed = _i;
    GEOSContextHandle_t geos = GEOS_init_r();
    struct point center = {random_between(&seed, -7e5, 7e5), random_between(&seed, -7e5, 7e5)};
    picket_polygon *star = sample_star(&seed, 3 + random_below(&seed, 60), center, 20);
    ASSERT_OK(picket_polygon_set_clockwise(star, _i % 2));
    GEOSGeometry *shape = sample_to_geos(geos, star), *middle = GEOSGetCentroid_r(geos, shape);
    double area = 0, radius = 0;
    picket_point want, low, high, centroid, min, max, lowest;
    GEOSArea_r(geos, shape, &area);
    GEOSGeomGetX_r(geos, middle, &want.x);
    GEOSGeomGetY_r(geos, middle, &want.y);
    GEOSHausdorffDistance_r(geos, shape, middle, &radius);
    GEOSGeom_getExtent_r(geos, shape, &low.x, &low.y, &high.x, &high.y);

    size_t index = 0;
    ASSERT_OK(picket_polygon_centroid(star, &centroid));
    ASSERT_OK(picket_polygon_bounds(star, &min, &max));
    ASSERT_OK(picket_polygon_lowest(star, &index));
    ASSERT_OK(picket_polygon_point(star, (ptrdiff_t)index, &lowest));
    ck_assert_double_eq_tol(picket_polygon_signed_area(star), _i % 2 ? -area : area, 1e-7);
    ck_assert_double_eq_tol(hypot(centroid.x - want.x, centroid.y - want.y), 0, 1e-7);
    ck_assert_double_eq_tol(picket_polygon_radius(star), radius, 1e-7);
    ck_assert(min.x == low.x && min.y == low.y && max.x == high.x && max.y == high.y);
    ck_assert_double_eq(lowest.y, low.y);
    geos_destroy(geos, shape);
    geos_destroy(geos, middle);
    GEOS_finish_r(geos);
    picket_polygon_free(star);
}
END_TEST

static void edit_at_random(picket_polygon *polygon, uint64_t *seed)
{
    picket_point point = {random_between(seed, -99, 99), random_between(seed, -99, 99)};
    switch (random_below(seed, 7)) {
    case 0:
        picket_polygon_append(polygon, point);
        break;
    case 1:
        picket_polygon_insert(polygon, -2, point);
        break;
    case 2:
        picket_polygon_reverse(polygon);
        break;
    case 3:
        picket_polygon_set_clockwise(polygon, point.x > 0);
        break;
    case 4:
        picket_polygon_subdivide_to(polygon, 40);
        break;
    case 5:
        picket_polygon_merge_points(polygon, 30);
        break;
    default:
        picket_polygon_sort(polygon);
    }
}

START_TEST(measures_are_never_stale)
{
    uint64_t seed = 1;
    picket_polygon *polygon = sample_box(0, 0, 50, 50);
    for (int step = 0; step < 500; step++) {
        edit_at_random(polygon, &seed);
        picket_polygon *fresh = picket_polygon_copy(polygon);
        size_t lowest[2];
        picket_polygon_lowest(polygon, &lowest[0]);
        picket_polygon_lowest(fresh, &lowest[1]);
        if (picket_polygon_signed_area(polygon) != picket_polygon_signed_area(fresh) ||
            picket_polygon_radius(polygon) != picket_polygon_radius(fresh) ||
            lowest[0] != lowest[1])
            ck_abort_msg("stale after step %d", step);
        picket_polygon_free(fresh);
    }
    picket_polygon_free(polygon);
}
END_TEST

START_TEST(subdividing_and_merging)
{
    picket_polygon *box = sample_box(0, 0, 6, 2);
    ASSERT_OK(picket_polygon_subdivide_to(box, 2));
    sample_assert_same(box,
                       POLYGON({0, 0}, {2, 0}, {4, 0}, {6, 0}, {6, 2}, {4, 2}, {2, 2}, {0, 2}));
    ASSERT_OK(picket_polygon_subdivide(box, 3));
    ck_assert_uint_eq(picket_polygon_count(box), 24);
    ck_assert_double_eq_tol(picket_polygon_area(box), 12, 1e-12);

    picket_polygon *shaky = POLYGON({0, 0}, {0, 0}, {9, 0}, {9, 0.5}, {9, 9}, {0, 9}, {0, 0.5});
    ASSERT_OK(picket_polygon_merge_points(shaky, 0.5));
    sample_assert_same(shaky, sample_box(0, 0, 9, 9));
    picket_polygon_free(box);
    picket_polygon_free(shaky);
}
END_TEST

START_TEST(sorting_untangles_any_points)
{
    uint64_t seed = _i;
    picket_polygon *cloud = polygon_from_ring((struct ring){0});
    for (int i = 0; i < 3 + 5 * _i; i++)
        picket_polygon_append(
            cloud, (picket_point){random_between(&seed, 500, 600), random_between(&seed, 0, 9)});
    ASSERT_OK(picket_polygon_sort(cloud));
    ck_assert_uint_eq(picket_polygon_count(cloud), 3 + 5 * (size_t)_i);
    ck_assert(!picket_polygon_self_intersects(cloud, NULL));
    ck_assert_int_eq(picket_polygon_winding(cloud), PICKET_WINDING_COUNTER_CLOCKWISE);
    picket_polygon_free(cloud);
}
END_TEST

TEST_CASE(polygon)
{
    tcase_add_test(tests, negative_indexes_count_from_the_end);
    tcase_add_test(tests, bad_arguments_fail_and_change_nothing);
    tcase_add_test(tests, a_polygon_without_area_has_defined_answers);
    tcase_add_loop_test(tests, measures_agree_with_geos, 0, 16);
    tcase_add_test(tests, measures_are_never_stale);
    tcase_add_test(tests, subdividing_and_merging);
    tcase_add_loop_test(tests, sorting_untangles_any_points, 0, 8);
}
