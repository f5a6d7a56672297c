/* The limits that are too large for a script. */
#include <stdlib.h>

#include "lib/engine/edit.h"
#include "lib/engine/survey.h"
#include "tests/engine/rig.h"
#include "tests/support/suite.h"

#define ONE_ZONE "zones: [{id: base, circle: {center: [0, 0], radius: 10}}]"

static struct batch_result send_rows(struct rig *rig, const char *world, const struct row *rows,
                                     size_t count)
{
    struct batch_result result;
    struct batch batch = {.rows = rows, .row_count = count};
    ck_assert_int_eq(engine_step(rig->engine, world, &batch, rig->now, &result), OUTCOME_DONE);
    return result;
}

/* Each entity is in the corner of every zone's box, so it is tested against all and enters none. */
START_TEST(rows_past_the_limit_of_zone_tests_are_rejected)
{
    enum { ZONES = 64, FITTING = SURVEY_STEP_TESTS_MAX / ZONES, COUNT = FITTING + 1 };
    struct buffer file = {0};
    buffer_format(&file, "zones:\n");
    for (int i = 0; i < ZONES; i++)
        buffer_format(&file, "- {id: z%d, circle: {center: [0, 0], radius: 10}}\n", i);
    struct rig *rig = rig_new(buffer_string(&file), kernel_find(NULL));
    struct row *rows = memory_new(COUNT, sizeof *rows);
    for (size_t i = 0; i < COUNT; i++)
        rows[i] = (struct row){.number = i, .pos = {9, 9}};

    struct batch_result result = send_rows(rig, "w", rows, COUNT);
    ck_assert_uint_eq(result.accepted, FITTING);
    ck_assert_uint_eq(result.rejected_count, 1);
    ck_assert_uint_eq(result.rejected[0].index, FITTING);
    ck_assert_int_eq(result.rejected[0].fault, ROW_OVER_WORK);
    ck_assert_uint_eq(rig->engine->entity_count, FITTING);
    ck_assert_uint_eq(send_rows(rig, "w", rows, COUNT).accepted, COUNT);
    free(rows);
    buffer_free(&file);
    rig_free(rig);
}
END_TEST

START_TEST(the_first_hundred_bad_rows_are_listed)
{
    struct rig *rig = rig_new(ONE_ZONE, kernel_find(NULL));
    engine_configure(rig->engine, (struct engine_limits){1, 9, 9, 9}, RIG_OFFLINE_AFTER);
    struct row rows[250];
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        rows[i] = (struct row){.number = i, .pos = {i % 2 ? 2e9 : 0}};
    struct batch_result result = send_rows(rig, "w", rows, COUNT_OF(rows));
    ck_assert_uint_eq(result.accepted, 1);
    ck_assert_uint_eq(result.faults[ROW_BAD_POSITION], 125);
    ck_assert_uint_eq(result.faults[ROW_OVER_ENTITIES], 124);
    ck_assert_uint_eq(result.rejected_count, 100);
    for (size_t i = 0; i < 100; i++)
        ck_assert_uint_eq(result.rejected[i].index, i + 1);
    rig_free(rig);
}
END_TEST

START_TEST(the_last_256_offline_worlds_stay_visible)
{
    struct rig *rig = rig_new(ONE_ZONE, kernel_find(NULL));
    ck_assert_int_eq(rig_set(rig, "edited", "{id: base, ring: 5}", false), OUTCOME_DONE);
    send_rows(rig, "edited", NULL, 0);
    for (int i = 0; i <= 256; i++) {
        ck_assert(i == 0 || rig_world(rig, "w0"));
        char name[16];
        snprintf(name, sizeof name, "w%d", i);
        send_rows(rig, name, NULL, 0);
        engine_tick(rig->engine, rig->now += RIG_OFFLINE_AFTER);
    }
    for (int start = 0; start < 3; start++) {
        ck_assert_uint_eq(rig->engine->worlds.count, 257);
        ck_assert(!rig_world(rig, "w0") && rig_world(rig, "w1") && rig_world(rig, "edited"));
        rig_restart(rig, start % 2, NULL);
    }
    rig_free(rig);
}
END_TEST

START_TEST(a_world_that_never_came_online_goes_with_its_edits)
{
    struct rig *rig = rig_new(ONE_ZONE, kernel_find(NULL));
    ck_assert_int_eq(rig_set(rig, "w", "{id: base, ring: -5}", false), OUTCOME_INVALID_ZONE);
    ck_assert_ptr_null(rig_world(rig, "w"));
    ck_assert_int_eq(rig_set(rig, "w", "{id: base, ring: 5}", false), OUTCOME_DONE);
    ck_assert_ptr_nonnull(rig_world(rig, "w"));
    ck_assert_int_eq(rig_set(rig, "w", "{id: base, ring: nil}", false), OUTCOME_DONE);
    ck_assert_ptr_null(rig_world(rig, "w"));
    ck_assert_uint_eq(rig->engine->edit_bytes, 0);
    rig_free(rig);
}
END_TEST

/* The count is set by hand, to spare the test a gigabyte of edits. */
START_TEST(edits_are_refused_past_their_share_of_memory)
{
    struct rig *rig = rig_new(ONE_ZONE, kernel_find(NULL));
    struct engine *engine = rig->engine;
    ck_assert_int_eq(rig_set(rig, "a", "{id: base, ring: 5}", false), OUTCOME_DONE);
    size_t cost = engine->edit_bytes;
    engine->edit_bytes = EDIT_BYTES_MAX - cost + 1;
    ck_assert_int_eq(rig_set(rig, "b", "{id: base, ring: 5}", false), OUTCOME_TOO_MANY_EDITS);
    engine->edit_bytes--;
    ck_assert_int_eq(rig_set(rig, "b", "{id: base, ring: 5}", false), OUTCOME_DONE);
    ck_assert_int_eq(rig_set(rig, "b", "{id: base, ring: 6}", false), OUTCOME_DONE);

    engine->edit_bytes++;
    struct relation_edit edit = {TEXT("blue"), TEXT("red"), RELATION_ENEMY};
    ck_assert_int_eq(engine_set_relation(engine, "c", edit, false, 0), OUTCOME_TOO_MANY_EDITS);
    ck_assert_int_eq(engine_delete_zone(engine, "c", "base", false, 0), OUTCOME_TOO_MANY_EDITS);
    ck_assert_int_eq(engine_reset(engine, "a", true, 0), OUTCOME_DONE);
    ck_assert_int_eq(engine_set_relation(engine, "c", edit, false, 0), OUTCOME_DONE);

    struct value zones = value_new_list(&rig->arena, ZONE_FILE_ZONES_MAX + 1);
    ck_assert_int_eq(
        engine_set_zones(engine, "a", zones.items, zones.count, false, 0, &rig->problems),
        OUTCOME_TOO_MANY_EDITS);
    rig_free(rig);
}
END_TEST

TEST_CASE(limits)
{
    tcase_add_test(tests, rows_past_the_limit_of_zone_tests_are_rejected);
    tcase_add_test(tests, the_first_hundred_bad_rows_are_listed);
    tcase_add_test(tests, the_last_256_offline_worlds_stay_visible);
    tcase_add_test(tests, a_world_that_never_came_online_goes_with_its_edits);
    tcase_add_test(tests, edits_are_refused_past_their_share_of_memory);
}
