/* What must undo a shortcut, where random scenes seldom come upon it. */
#include <stdarg.h>

#include "lib/engine/query.h"
#include "tests/engine/engine_harness.h"
#include "tests/support/suite.h"

/* A second passes first. Returns how many rows were accepted. */
__attribute__((format(printf, 2, 3))) static size_t report(struct harness *harness,
                                                           const char *rows, ...)
{
    struct buffer request = {0};
    buffer_format(&request, "{entities: [");
    va_list arguments;
    va_start(arguments, rows);
    buffer_vformat(&request, rows, arguments);
    va_end(arguments);
    buffer_format(&request, "]}");
    harness_wait(harness, 1);
    struct batch_result result;
    ck_assert_int_eq(harness_send(harness, "w", buffer_string(&request), &result), ENGINE_OK);
    buffer_free(&request);
    return result.accepted;
}

static size_t count_events(const struct harness *harness, enum event_type type)
{
    size_t count = 0;
    for (size_t i = 0; i < harness->log.list.count; i++)
        count += harness->log.list.items[i].type == type;
    return count;
}

START_TEST(an_edit_far_from_an_entity_can_make_a_zone_warn_of_it)
{
    struct harness *harness = harness_new(
        "{max_speed: 99, zones: [{id: base, warn: 20, circle: {center: [0, 0], radius: 10}}]}",
        kernel_find(NULL));
    for (int x = 100; x > 40; x -= 2) {
        if (x == 90)
            ck_assert(!harness_set(harness, "w", "{id: base, deny: [a]}", false));
        report(harness, "[a, red, %d, 0]", x);
        ck_assert_uint_eq(count_events(harness, EVENT_INBOUND), x <= 50);
    }
    harness_free(harness);
}
END_TEST

/* The far two make the strips of the quick test wide, and the third is tried all across one. */
START_TEST(a_short_step_crosses_a_small_following_zone_anywhere)
{
    struct harness *harness =
        harness_new("{max_speed: 9, zones: ["
                    "{id: a, follow: a, circle: {center: [0, 0], radius: 1}},"
                    "{id: b, follow: b, circle: {center: [0, 0], radius: 1}},"
                    "{id: c, follow: c, circle: {center: [0, 0], radius: 1}}]}",
                    kernel_find(NULL));
    for (int x = 0; x < 45; x++) {
        report(harness, "[a, red, -5000, -5000], [b, red, 5000, 5000], [c, red, %d, 0]", x);
        report(harness, "[runner%d, red, %d, 0]", x, x - 4);
        harness->log.list.count = 0;
        report(harness, "[runner%d, red, %d, 0]", x, x + 4);
        ck_assert_uint_eq(count_events(harness, EVENT_ENTER), 1);
    }
    harness_free(harness);
}
END_TEST

START_TEST(a_refused_row_earns_no_room_in_a_following_zone)
{
    struct harness *harness =
        harness_new("{max_speed: 999, defaults: {margin: 0}, zones: ["
                    "{id: convoy, follow: truck, circle: {center: [0, 0], radius: 100}},"
                    "{id: post, circle: {center: [0, 0], radius: 5}}]}",
                    kernel_find(NULL));
    report(harness, "[truck, red, 20, 0], [a, red, 119, 0]");
    engine_configure(harness->engine, (struct engine_limits){9, 1, 9, 9}, HARNESS_OFFLINE_AFTER);
    ck_assert_uint_eq(report(harness, "[a, red, 0, 0]"), 0);
    report(harness, "[a, red, 122, 0]");
    ck_assert_uint_eq(count_events(harness, EVENT_EXIT), 1);
    harness_free(harness);
}
END_TEST

START_TEST(a_passenger_is_stored_inside_its_zone_whenever_the_crash_comes)
{
    for (int end = 3; end < 150; end += 3) {
        struct harness *harness =
            harness_new("{max_speed: 999, defaults: {margin: 0}, zones: ["
                        "{id: convoy, follow: truck, circle: {center: [0, 0], radius: 50}}]}",
                        kernel_find(NULL));
        for (int x = 0; x <= end; x += 3)
            report(harness, "[truck, red, %d, 0], [a, red, %d, 0]", x, x);
        harness_restart(harness, false, NULL);
        report(harness, "[truck, red, %d, 0.01]", end);
        ck_assert_uint_eq(query_totals(harness->engine).presences, 1);
        harness_free(harness);
    }
}
END_TEST

TEST_CASE(shortcuts)
{
    tcase_add_test(tests, an_edit_far_from_an_entity_can_make_a_zone_warn_of_it);
    tcase_add_test(tests, a_short_step_crosses_a_small_following_zone_anywhere);
    tcase_add_test(tests, a_refused_row_earns_no_room_in_a_following_zone);
    tcase_add_test(tests, a_passenger_is_stored_inside_its_zone_whenever_the_crash_comes);
}
