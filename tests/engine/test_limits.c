/* The limits that are too large for a script. */
#include <stdlib.h>

#include "lib/engine/edits/edit_step_hooks.h"
#include "lib/engine/query.h"
#include "tests/engine/engine_harness.h"
#include "tests/support/suite.h"

#define ONE_ZONE "zones: [{id: base, circle: {center: [0, 0], radius: 10}}]"

static struct batch_result send_rows(struct harness *harness, const char *world,
                                     const struct row *rows, size_t count)
{
    struct batch_result result;
    struct batch batch = {.rows = rows, .row_count = count};
    ck_assert_int_eq(engine_step(harness->engine, world, &batch, harness->now, &result), ENGINE_OK);
    return result;
}

/* Circles about the origin. The first has radius 10, and each is `growth` wider than the last. */
static struct harness *new_pile(int count, int growth)
{
    struct buffer file = {0};
    buffer_format(&file, "max_speed: 99\nzones:\n");
    for (int i = 0; i < count; i++)
        buffer_format(&file, "- {id: z%d, circle: {center: [0, 0], radius: %d}}\n", i,
                      10 + i * growth);
    struct harness *harness = harness_new(buffer_string(&file), kernel_find(NULL));
    buffer_free(&file);
    return harness;
}

/* Each entity is in the corner of every zone's box, so it is tested against all and enters none. */
START_TEST(no_number_of_zone_tests_costs_a_row)
{
    enum { ZONES = 64, COUNT = 130000 };
    struct harness *harness = new_pile(ZONES, 0);
    struct row *rows = memory_new(COUNT, sizeof *rows);
    for (size_t i = 0; i < COUNT; i++)
        rows[i] = (struct row){.number = i, .pos = {9, 9}};

    ck_assert_uint_eq(send_rows(harness, "w", rows, COUNT).accepted, COUNT);
    free(rows);
    harness_free(harness);
}
END_TEST

START_TEST(the_first_hundred_bad_rows_are_listed)
{
    struct harness *harness = harness_new(ONE_ZONE, kernel_find(NULL));
    engine_configure(harness->engine, (struct engine_limits){1, 9, 9, 9}, HARNESS_OFFLINE_AFTER);
    struct row rows[250];
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        rows[i] = (struct row){.number = i, .pos = {i % 2 ? 2e9 : 0}};
    struct batch_result result = send_rows(harness, "w", rows, COUNT_OF(rows));
    ck_assert_uint_eq(result.accepted, 1);
    ck_assert_uint_eq(result.faults[ROW_BAD_POSITION], 125);
    ck_assert_uint_eq(result.faults[ROW_OVER_ENTITIES], 124);
    ck_assert_uint_eq(result.rejected_count, 100);
    for (size_t i = 0; i < 100; i++)
        ck_assert_uint_eq(result.rejected[i].index, i + 1);
    harness_free(harness);
}
END_TEST

START_TEST(a_senders_worlds_share_its_part_of_the_entities_and_presences)
{
    struct harness *harness = harness_new(ONE_ZONE, kernel_find(NULL));
    engine_configure(harness->engine, (struct engine_limits){100, 50, 999, 9},
                     HARNESS_OFFLINE_AFTER);
    struct row rows[8];
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        rows[i] = (struct row){.number = i, .pos = {i < 4 ? 0 : 99}};
    static const struct {
        const char *world, *sender;
        size_t accepted;
    } turns[] = {
        {"a", "host", 8},  {"b", "host", 2}, /* the 5th presence, and the 10th entity */
        {"c", "other", 8}, {"a", "third", 8}, {"b", "host", 8},
    };
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        struct batch batch = {.rows = rows,
                              .row_count = COUNT_OF(rows),
                              .sender = {text_of(turns[i].sender), .entities = 10}};
        struct batch_result result;
        ck_assert(!engine_step(harness->engine, turns[i].world, &batch, harness->now, &result));
        ck_assert_uint_eq(result.accepted, turns[i].accepted);
        ck_assert_uint_eq(result.faults[ROW_OVER_SHARE], COUNT_OF(rows) - turns[i].accepted);
    }
    harness_drain(harness);
    harness_free(harness);
}
END_TEST

#define TEN(text) text text text text text text text text text text

static const struct {
    const char *given, *shown;
} labels[] = {
    {"J\xf6rg", "J\xef\xbf\xbdrg"},
    {"a" TEN("жжжжжжж"), "a" TEN("жжжжжж") "жжж"},
    {TEN("\xff\xff\xff\xff\xff"),
     TEN("\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd") "\xef\xbf\xbd\xef\xbf\xbd"},
};

START_TEST(a_label_is_repaired_and_cut_to_fit)
{
    struct harness *harness = harness_new(ONE_ZONE, kernel_find(NULL));
    struct row row = {.number = 1};
    row_set_label(&row, text_of(labels[_i].given));
    ck_assert_uint_eq(send_rows(harness, "w", &row, 1).accepted, 1);
    size_t stored = harness->stored.size;
    send_rows(harness, "w", &row, 1);
    ck_assert_msg(harness->stored.size == stored, "the same label was taken for a new one");
    harness_restart(harness, false, NULL);
    struct world_view world;
    struct entity_view entity;
    ck_assert(query_world(harness->engine, "w", &world) &&
              query_entity(&world, TEXT("1"), &entity));
    ck_assert(text_is(entity.label, labels[_i].shown));
    harness_free(harness);
}
END_TEST

START_TEST(waits_that_are_over_do_not_pile_up)
{
    enum { RUNNERS = 1500, ROUNDS = 8 };
    struct harness *harness = harness_new(
        "{max_speed: 99, factions: {'*': {others: enemy}}, zones: []}", kernel_find(NULL));
    struct row *rows = memory_new(RUNNERS, sizeof *rows);
    for (int round = 0; round <= ROUNDS; round++) {
        char zone[96];
        snprintf(zone, sizeof zone,
                 "{id: z%d, warn: 99, repeat: 1, circle: {center: [0, 0], radius: 1}}", round);
        ck_assert(!harness_set(harness, "w", zone, false));
        for (size_t i = 0; i < RUNNERS; i++)
            rows[i] = (struct row){.number = i, .pos = {50 - round}};
        harness_wait(harness, 1);
        send_rows(harness, "w", rows, RUNNERS);
        snprintf(zone, sizeof zone, "z%d", round);
        ck_assert(!edits_delete_zone(harness->engine, "w", zone,
                                     &(struct edit_options){.now = harness->now}));
        harness->log.list.count = 0;
    }
    ck_assert_uint_ge(harness->engine->wait_count, RUNNERS);
    ck_assert_uint_le(harness->engine->wait_count, 3 * RUNNERS);
    free(rows);
    harness_drain(harness);
    harness_free(harness);
}
END_TEST

/* More than the bits of the quick test, so that the index is searched. */
START_TEST(each_of_many_following_zones_sweeps_its_own_ground)
{
    enum { TRUCKS = 150 };
    struct buffer file = {0};
    buffer_format(&file, "max_speed: 99\nzones:\n");
    for (int i = 0; i < TRUCKS; i++)
        buffer_format(&file, "- {id: z%d, follow: '%d', circle: {center: [0, 0], radius: 2}}\n", i,
                      i);
    struct harness *harness = harness_new(buffer_string(&file), kernel_find(NULL));
    struct row rows[2 * TRUCKS];
    for (size_t i = 0; i < TRUCKS; i++) {
        rows[i] = (struct row){.number = i, .pos = {10.0 * (double)i, -20}};
        rows[TRUCKS + i] = (struct row){.number = 1000 + i, .pos = {10.0 * (double)i, 0}};
    }
    send_rows(harness, "w", rows, COUNT_OF(rows));
    harness->log.list.count = 0;
    for (size_t i = 0; i < TRUCKS; i++)
        rows[i].pos[1] = 20;
    send_rows(harness, "w", rows, TRUCKS);
    ck_assert_uint_eq(harness->log.list.count, 2 * TRUCKS);
    for (size_t i = 0; i < harness->log.list.count; i++) {
        const struct entry *entry = &harness->log.list.items[i];
        ck_assert_int_eq(entry->reason, REASON_CROSSED);
        ck_assert_int_eq(strtol(entry->entity, NULL, 10), 1000 + strtol(entry->zone + 1, NULL, 10));
    }
    buffer_free(&file);
    harness_free(harness);
}
END_TEST

START_TEST(a_row_that_fits_is_taken_after_any_number_that_did_not)
{
    enum { ZONES = 500, COUNT = 2100 };
    struct harness *harness = new_pile(ZONES, 0);
    engine_configure(harness->engine, (struct engine_limits){COUNT, 9 * ZONES, ZONES, 9},
                     HARNESS_OFFLINE_AFTER);
    struct row *rows = memory_new(COUNT, sizeof *rows);
    for (size_t i = 0; i < COUNT; i++)
        rows[i] = (struct row){.number = i};
    /* Neither gives an event. The second comes after a million tests of refused rows. */
    rows[100].pos[0] = rows[COUNT - 1].pos[0] = 99;
    struct batch_result result = send_rows(harness, "w", rows, COUNT);
    ck_assert_uint_eq(result.accepted, 3);
    ck_assert_uint_eq(result.faults[ROW_OVER_EVENTS], COUNT - 3);
    free(rows);
    harness_free(harness);
}
END_TEST

/* Under either limit. Two of the last rows fit, though they end in every zone. */
START_TEST(refusing_early_counts_the_zones_that_an_entity_is_in_already)
{
    enum { ZONES = 40, COUNT = 2000 };
    struct harness *harness = new_pile(ZONES, 1);
    struct row *rows = memory_new(COUNT, sizeof *rows);
    for (size_t i = 0; i < COUNT; i++)
        rows[i] = (struct row){.number = i, .pos = {i < COUNT - 3 ? 60 : 10.5}};
    send_rows(harness, "w", rows, COUNT);
    struct engine_limits limits[] = {{COUNT, 3 * ZONES - 1, 999, 9}, {COUNT, 999, 2, 9}};
    engine_configure(harness->engine, limits[_i], HARNESS_OFFLINE_AFTER);
    for (size_t i = 0; i < COUNT; i++)
        rows[i].pos[0] = 0;
    struct batch_result result = send_rows(harness, "w", rows, COUNT);
    ck_assert_uint_eq(result.accepted, 2);
    ck_assert_uint_eq(result.faults[_i ? ROW_OVER_EVENTS : ROW_OVER_PRESENCES], COUNT - 2);
    free(rows);
    harness_free(harness);
}
END_TEST

START_TEST(the_last_256_offline_worlds_stay_visible)
{
    struct harness *harness = harness_new(ONE_ZONE, kernel_find(NULL));
    ck_assert_int_eq(harness_set(harness, "edited", "{id: base, ring: 5}", false), ENGINE_OK);
    send_rows(harness, "edited", NULL, 0);
    for (int i = 0; i <= 256; i++) {
        ck_assert(i == 0 || harness_world(harness, "w0"));
        char name[16];
        snprintf(name, sizeof name, "w%d", i);
        send_rows(harness, name, NULL, 0);
        engine_tick(harness->engine, harness->now += HARNESS_OFFLINE_AFTER);
    }
    for (int start = 0; start < 3; start++) {
        ck_assert_uint_eq(harness->engine->worlds.count, 257);
        ck_assert(!harness_world(harness, "w0") && harness_world(harness, "w1") &&
                  harness_world(harness, "edited"));
        harness_restart(harness, start % 2, NULL);
    }
    harness_free(harness);
}
END_TEST

START_TEST(a_world_that_never_came_online_goes_with_its_edits)
{
    struct harness *harness = harness_new(ONE_ZONE, kernel_find(NULL));
    ck_assert_int_eq(harness_set(harness, "w", "{id: base, ring: -5}", false), ENGINE_INVALID_ZONE);
    ck_assert_ptr_null(harness_world(harness, "w"));
    ck_assert_int_eq(harness_set(harness, "w", "{id: base, ring: 5}", false), ENGINE_OK);
    ck_assert_ptr_nonnull(harness_world(harness, "w"));
    ck_assert_int_eq(harness_set(harness, "w", "{id: base, ring: nil}", false), ENGINE_OK);
    ck_assert_ptr_null(harness_world(harness, "w"));
    ck_assert_uint_eq(harness->engine->edit_budget.bytes, 0);
    harness_free(harness);
}
END_TEST

TEST_CASE(limits)
{
    tcase_add_test(tests, no_number_of_zone_tests_costs_a_row);
    tcase_add_test(tests, the_first_hundred_bad_rows_are_listed);
    tcase_add_test(tests, a_senders_worlds_share_its_part_of_the_entities_and_presences);
    ADD_TABLE_TEST(tests, a_label_is_repaired_and_cut_to_fit, labels);
    tcase_add_test(tests, waits_that_are_over_do_not_pile_up);
    tcase_add_test(tests, each_of_many_following_zones_sweeps_its_own_ground);
    tcase_add_test(tests, a_row_that_fits_is_taken_after_any_number_that_did_not);
    tcase_add_loop_test(tests, refusing_early_counts_the_zones_that_an_entity_is_in_already, 0, 2);
    tcase_add_test(tests, the_last_256_offline_worlds_stay_visible);
    tcase_add_test(tests, a_world_that_never_came_online_goes_with_its_edits);
}
