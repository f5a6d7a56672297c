/* Steps that pause: they give the same events, all at once, and other worlds go on meanwhile. */
#include <math.h>
#include <stdlib.h>

#include "lib/engine/query.h"
#include "lib/engine/step.h"
#include "tests/engine/scene.h"
#include "tests/support/suite.h"

enum { SCENES = 20, ACTS = 120, CROWD = 6000 };

static bool always(void *context)
{
    (void)context;
    return true;
}

/* Scenes are too small to earn a pause, so the engine is told that it has worked long already. */
static void play(uint64_t seed, size_t *pauses)
{
    struct scene *scene = scene_new(seed);
    struct harness *plain = harness_new(scene_file(scene), kernel_find(NULL));
    struct harness *paused = harness_new(scene_file(scene), kernel_find(NULL));
    engine_set_pause(paused->engine, always, NULL);
    struct buffer difference = {0};
    for (int i = 0; i < ACTS; i++) {
        struct act act = scene_next(scene);
        struct batch_result result;
        scene_perform(scene, &act, plain, "w", &result);
        paused->engine->work = SIZE_MAX / 2;
        scene_perform(scene, &act, paused, "w", &result);
        for (; engine_is_busy(paused->engine, "w"); ++*pauses)
            step_run(harness_world(paused, "w")->step);
        if (!log_equal(&plain->log, &paused->log, &difference))
            ck_abort_msg("seed %d, act %d: %s", (int)seed, i, buffer_string(&difference));
        plain->log.list.count = paused->log.list.count = 0;
    }
    engine_set_pause(paused->engine, NULL, NULL);
    harness_drain(paused);
    harness_free(plain);
    harness_free(paused);
    scene_free(scene);
}

START_TEST(pausing_changes_no_event)
{
    size_t pauses = 0;
    for (uint64_t i = scene_count(SCENES); i > 0; i--)
        play(3000000 + i, &pauses);
    ck_assert_uint_gt(pauses, 1000);
}
END_TEST

#define ZONES                                                                                      \
    "{factions: {'*': {others: enemy}}, zones: ["                                                  \
    "{id: base, ellipse: {center: [0, 0], radii: [100, 90]}}]}"

static struct harness *harness;
static struct row *rows;
static struct batch_result result;

static void set_up(void)
{
    harness = harness_new(ZONES, kernel_find(NULL));
    engine_set_pause(harness->engine, always, NULL);
    rows = memory_new(CROWD, sizeof *rows);
    for (size_t i = 0; i < CROWD; i++)
        rows[i] = (struct row){.number = i, .pos = {cos((double)i), sin((double)i)}};
}

static void tear_down(void)
{
    engine_set_pause(harness->engine, NULL, NULL);
    while (engine_is_busy(harness->engine, NULL))
        engine_continue(harness->engine, NULL);
    harness_drain(harness);
    harness_free(harness);
    free(rows);
}

static void start_batch(const char *world, struct batch batch)
{
    batch.rows = rows;
    ck_assert_int_eq(engine_step(harness->engine, world, &batch, harness->now, &result), ENGINE_OK);
}

/* Requires that the step pauses, and that it gives no event before its last slice. */
static void finish_in_slices(const char *world)
{
    size_t events = harness->log.list.count, slices = 0;
    for (; engine_is_busy(harness->engine, world); slices++) {
        ck_assert_uint_eq(harness->log.list.count, events);
        engine_continue(harness->engine, world);
    }
    ck_assert_uint_gt(slices, 5);
}

static void fill_zone(void)
{
    start_batch("w", (struct batch){.row_count = CROWD});
    finish_in_slices("w");
    ck_assert_uint_eq(result.accepted, CROWD);
    /* A step within their clearance, after which no distance is known. */
    start_batch("w", (struct batch){.row_count = CROWD});
    while (engine_is_busy(harness->engine, "w"))
        engine_continue(harness->engine, "w");
    harness->log.list.count = 0;
}

START_TEST(another_world_raises_its_alarm_meanwhile)
{
    start_batch("w", (struct batch){.row_count = CROWD});
    for (int i = 0; i < 20; i++)
        engine_continue(harness->engine, NULL);
    ck_assert(engine_is_busy(harness->engine, "w"));
    struct batch_result small;
    harness->engine->work = 0;
    ck_assert(!engine_step(harness->engine, "small", &(struct batch){.rows = rows, .row_count = 1},
                           harness->now, &small));
    ck_assert(!engine_is_busy(harness->engine, "small"));
    ck_assert_uint_eq(query_totals(harness->engine).alarms_open, 1);

    struct world_view world;
    ck_assert(query_world(harness->engine, "w", &world));
    ck_assert(!query_next_entity(&world, &(struct entity_view){0}));
    ck_assert(!query_next_active_zone(&world, &(struct zone_view){0}));
    finish_in_slices("w");
    ck_assert_uint_eq(query_totals(harness->engine).presences, CROWD + 1);
}
END_TEST

START_TEST(a_busy_world_does_not_go_offline)
{
    start_batch("w", (struct batch){.row_count = CROWD});
    harness_wait(harness, 2 * HARNESS_OFFLINE_AFTER);
    engine_tick(harness->engine, harness->now);
    finish_in_slices("w");
    engine_tick(harness->engine, harness->now + 1);
    ck_assert_uint_eq(query_totals(harness->engine).worlds_online, 1);
}
END_TEST

START_TEST(a_crash_in_a_batch_stores_none_of_it)
{
    start_batch("w", (struct batch){.row_count = CROWD});
    for (int i = 0; i < 20; i++)
        engine_continue(harness->engine, "w");
    ck_assert(engine_is_busy(harness->engine, "w"));
    if (_i)
        harness_compact(harness);
    harness_restart(harness, false, NULL);
    ck_assert_uint_eq(query_totals(harness->engine).entities, 0);
    ck_assert_uint_eq(harness->log.list.count, 1);
}
END_TEST

START_TEST(a_crash_in_an_edit_is_made_good_at_the_start)
{
    fill_zone();
    ck_assert(!harness_set(harness, "w", "{id: more, circle: {center: [0, 0], radius: 5}}", false));
    ck_assert(engine_is_busy(harness->engine, "w"));
    harness_restart(harness, false, NULL);
    ck_assert_uint_eq(query_totals(harness->engine).presences, 2 * CROWD);
    ck_assert_uint_eq(query_totals(harness->engine).alarms_open, 2);
}
END_TEST

START_TEST(every_way_of_leaving_is_measured_in_slices)
{
    fill_zone();
    if (_i == 0)
        start_batch("w", (struct batch){.full = true});
    else if (_i == 1)
        start_batch("w", (struct batch){.has_time = true, .run = TEXT("next")});
    else
        engine_tick(harness->engine, harness->now + HARNESS_OFFLINE_AFTER);
    finish_in_slices("w");
    ck_assert_uint_eq(query_totals(harness->engine).presences, 0);
}
END_TEST

START_TEST(a_call_on_a_busy_world_finishes_its_step_first)
{
    start_batch("w", (struct batch){.row_count = CROWD});
    ck_assert(
        !edits_reset(harness->engine, "w", false, &(struct edit_options){.now = harness->now}));
    ck_assert_uint_eq(result.accepted, CROWD);
    ck_assert_uint_eq(harness->log.list.count, 1 + CROWD + 2 + CROWD + 1);
}
END_TEST

START_TEST(paused_steps_count_against_the_limits)
{
    engine_configure(harness->engine, (struct engine_limits){CROWD + 10, 9 * CROWD, 9 * CROWD, 9},
                     HARNESS_OFFLINE_AFTER);
    struct batch_result other;
    start_batch("w", (struct batch){.row_count = CROWD});
    ck_assert(!engine_step(harness->engine, "other",
                           &(struct batch){.rows = rows, .row_count = CROWD}, harness->now,
                           &other));
    while (engine_is_busy(harness->engine, NULL))
        engine_continue(harness->engine, NULL);
    ck_assert_uint_eq(result.accepted + other.accepted, CROWD + 10);
    ck_assert_uint_eq(query_totals(harness->engine).entities, CROWD + 10);
}
END_TEST

TEST_CASE(paused_scenes)
{
    tcase_add_test(tests, pausing_changes_no_event);
}

TEST_CASE(pause)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, another_world_raises_its_alarm_meanwhile);
    tcase_add_test(tests, a_busy_world_does_not_go_offline);
    tcase_add_loop_test(tests, a_crash_in_a_batch_stores_none_of_it, 0, 2);
    tcase_add_test(tests, a_crash_in_an_edit_is_made_good_at_the_start);
    tcase_add_loop_test(tests, every_way_of_leaving_is_measured_in_slices, 0, 3);
    tcase_add_test(tests, a_call_on_a_busy_world_finishes_its_step_first);
    tcase_add_test(tests, paused_steps_count_against_the_limits);
}
