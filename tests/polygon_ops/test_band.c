#include <pthread.h>

#include "lib/codec/json.h"
#include "lib/polygon_ops/band_outline.h"
#include "tests/polygon_ops/samples.h"

static struct zone zone_of(picket_polygon *outer, picket_polygon *hole, double width)
{
    struct ring rings[] = {polygon_ring(outer), polygon_ring(hole ? hole : outer)};
    struct zone zone = {.outline = outline_new_polygon(rings, hole ? 2 : 1), .ring = width};
    picket_polygon_free(outer);
    picket_polygon_free(hole);
    return zone;
}

/* Checks each point of the band, and the middle of each edge, in shares of `ring`. */
static size_t assert_band_between(const struct zone *zone, enum band_style style, double low,
                                  double high)
{
    struct region band = band_region(zone, style);
    ck_assert_uint_eq(band.count, 1);
    for (size_t r = 0; r < band.parts[0].count; r++) {
        struct ring ring = band.parts[0].rings[r];
        for (size_t i = 0; i < 2 * ring.count; i++) {
            struct point a = ring.points[i / 2], b = ring.points[(i + 1) / 2 % ring.count];
            struct point p = {(a.x + b.x) / 2, (a.y + b.y) / 2};
            double share = outline_distance(zone->outline, kernel_find(NULL), p) / zone->ring;
            if (share < low || share > high)
                ck_abort_msg("%g, %g is at %g of the ring", p.x, p.y, share);
        }
    }
    size_t points = band.parts[0].rings[0].count;
    region_free(&band);
    return points;
}

START_TEST(the_band_lies_at_the_distance_that_decides)
{
    uint64_t seed = _i;
    picket_polygon *star = sample_star(&seed, 8 + 9 * _i * _i, (struct point){6e5, 0}, 400);
    struct zone zone =
        zone_of(star, sample_box(6e5 - 60, -60, 120, 120), random_between(&seed, 5, 90));
    size_t round = assert_band_between(&zone, BAND_ROUND, 0.99, 1.01);
    size_t sparse = assert_band_between(&zone, BAND_MITRED, 0.97, 4.2);
    ck_assert_uint_lt(2 * sparse, round);
    outline_free(zone.outline);
}
END_TEST

START_TEST(a_circle_has_a_band_in_both_styles)
{
    struct zone zone = {.outline = outline_new_circle((struct point){5, 5}, 80), .ring = 150};
    ck_assert_uint_eq(assert_band_between(&zone, BAND_ROUND, 0.999, 1.001), 128);
    ck_assert_uint_eq(assert_band_between(&zone, BAND_MITRED, 0.999, 1.02), 24);
    outline_free(zone.outline);
}
END_TEST

START_TEST(a_hole_closes_when_the_band_fills_it)
{
    struct zone zone = zone_of(sample_box(0, 0, 100, 100), sample_box(40, 40, 20, 20), 9);
    struct arena arena = {0};
    struct value band = band_to_value(&zone, BAND_MITRED, &arena);
    ck_assert(band.count == 1 && band.items[0].count == 2 && band.items[0].items[0].count == 4);
    zone.ring = 11;
    ck_assert_uint_eq(band_to_value(&zone, BAND_ROUND, &arena).items[0].count, 1);
    zone.ring = 0;
    ck_assert_uint_eq(band_to_value(&zone, BAND_ROUND, &arena).count, 0);
    arena_free(&arena);
    outline_free(zone.outline);
}
END_TEST

START_TEST(an_outline_is_rounded_and_wound_for_drawing)
{
    struct zone zone = zone_of(POLYGON({0, 200.0 / 3}, {500, 0}, {-1e-9, 0}), NULL, 0);
    struct arena arena = {0};
    struct buffer json = {0};
    struct value outline = band_zone_to_value(&zone, &arena);
    json_append(&json, &outline);
    ck_assert_str_eq(buffer_string(&json), "[[[[0,0],[500,0],[0,66.667]]]]");
    buffer_free(&json);
    arena_free(&arena);
    outline_free(zone.outline);
}
END_TEST

/* Returns the band as JSON, to be freed. */
static void *draw_band(void *zone)
{
    struct arena arena = {0};
    struct buffer json = {0};
    struct value band = band_to_value(zone, BAND_ROUND, &arena);
    json_append(&json, &band);
    buffer_string(&json);
    arena_free(&arena);
    return json.data;
}

START_TEST(threads_draw_the_same_band)
{
    uint64_t seed = 1;
    struct zone zone = zone_of(sample_star(&seed, 400, (struct point){0, 0}, 400), NULL, 30);
    char *alone = draw_band(&zone);
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, draw_band, &zone), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *json = NULL;
        pthread_join(threads[i], &json);
        ck_assert(strlen(alone) > 1000 && strcmp(json, alone) == 0);
        free(json);
    }
    free(alone);
    outline_free(zone.outline);
}
END_TEST

TEST_CASE(band)
{
    tcase_add_loop_test(tests, the_band_lies_at_the_distance_that_decides, 0, 9);
    tcase_add_test(tests, a_circle_has_a_band_in_both_styles);
    tcase_add_test(tests, a_hole_closes_when_the_band_fills_it);
    tcase_add_test(tests, threads_draw_the_same_band);
    tcase_add_test(tests, an_outline_is_rounded_and_wound_for_drawing);
}
