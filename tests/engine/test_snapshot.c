/* A world that is read from a snapshot goes on exactly as the world that it was taken of. */
#include <stdlib.h>

#include "lib/codec/json.h"
#include "lib/codec/unpack.h"
#include "lib/engine/snapshot.h"
#include "tests/engine/scene.h"
#include "tests/support/suite.h"

enum { SCENES = 30, ACTS = 120, ACTS_FOR_EACH_SNAPSHOT = 15 };

/* By way of JSON, as in a recording. It lives in the arena. */
static struct value take_snapshot(const struct harness *harness, struct arena *arena)
{
    struct buffer packed = {0}, json = {0};
    snapshot_write(harness->engine, "w", &packed);
    struct text bytes = buffer_text(&packed);
    struct value value = {0};
    ck_assert_int_eq(unpack_value(&bytes, SIZE_MAX, arena, &value), UNPACK_OK);
    ck_assert_uint_eq(bytes.size, 0);
    json_append(&json, &value);
    struct json_error error;
    ck_assert(json_parse(arena_copy(arena, buffer_text(&json)), arena, &value, &error));
    buffer_free(&packed);
    buffer_free(&json);
    return value;
}

static struct harness *copy_of(const struct harness *harness, const char *zones)
{
    struct harness *copy = harness_new(zones, harness->options.kernel);
    copy->now = harness->now;
    copy->date = harness->date;
    harness_wait(copy, 0);
    struct value snapshot = take_snapshot(harness, &copy->arena);
    ck_assert(snapshot.type == VALUE_NIL || snapshot_read(copy->engine, "w", &snapshot));
    return copy;
}

static void play(uint64_t seed)
{
    struct scene *scene = scene_new(seed);
    struct harness *harness = harness_new(scene_file(scene), kernel_find(NULL));
    struct harness *copy = NULL;
    struct buffer difference = {0};
    for (int i = 0; i < ACTS; i++) {
        if (i % ACTS_FOR_EACH_SNAPSHOT == 0) {
            if (i % (4 * ACTS_FOR_EACH_SNAPSHOT) == 0)
                harness_restart(harness, seed % 2, NULL);
            harness_free(copy);
            copy = copy_of(harness, scene_file(scene));
        }
        struct act act = scene_next(scene);
        struct batch_result result;
        bool has_same_status = scene_perform(scene, &act, harness, "w", &result) ==
                               scene_perform(scene, &act, copy, "w", &result);
        if (!has_same_status || !log_equal(&harness->log, &copy->log, &difference))
            ck_abort_msg("seed %d, act %d: %s", (int)seed, i, buffer_string(&difference));
        harness->log.list.count = copy->log.list.count = 0;
    }
    harness_drain(copy);
    harness_free(copy);
    harness_free(harness);
    scene_free(scene);
}

START_TEST(a_copy_gives_the_same_events_in_the_same_order)
{
    for (uint64_t i = scene_count(SCENES); i > 0; i--)
        play(2000000 + i);
}
END_TEST

#define ZONES(radius)                                                                              \
    "{factions: {'*': {others: enemy}}, max_speed: 99, defaults: {warn: 9, hold: 5}, zones: ["     \
    "{id: a, capture: {seconds: 5}, circle: {center: [0, 0], radius: " #radius "}},"               \
    "{id: b, follow: '1', dwell: 5, circle: {center: [0, 0], radius: 5}}]}"

static struct harness *lively_world(void)
{
    struct harness *harness = harness_new(ZONES(9), kernel_find(NULL));
    for (int x = 30; x >= 20; x -= 10) {
        struct row rows[] = {{.number = 1, .pos = {4}, .faction = "red", .faction_size = 3},
                             {.number = 2, .pos = {6}},
                             {.number = 3, .pos = {x}}};
        struct batch_result result;
        harness_wait(harness, 1);
        ck_assert(!engine_step(harness->engine, "w", &(struct batch){.rows = rows, .row_count = 3},
                               harness->now, &result));
    }
    return harness;
}

START_TEST(another_file_is_applied_as_an_edit)
{
    struct harness *harness = lively_world();
    struct harness *copy = copy_of(harness, ZONES(5));
    ck_assert_uint_eq(copy->log.list.count, 1);
    struct buffer line = {0};
    entry_describe(copy->log.list.items, &line);
    ck_assert_str_eq(buffer_string(&line), "1 exit a/ 2 inside>outside enemy edit");
    struct value again = take_snapshot(harness, &harness->arena);
    ck_assert(!snapshot_read(copy->engine, "w", &again));
    buffer_free(&line);
    harness_free(copy);
    harness_free(harness);
}
END_TEST

/* Returns how many of the damaged snapshots were refused. */
static size_t damage(struct harness *harness, const struct value *snapshot, struct value *part)
{
    const struct value wrong[] = {{0},
                                  value_of_natural(0),
                                  value_of_natural(2),
                                  value_of_real(-1e300),
                                  value_of_bool(true),
                                  value_of_text(TEXT("a")),
                                  value_of_text(TEXT("1"))};
    const struct value sound = *part;
    size_t refused = 0;
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        *part = wrong[i];
        engine_free(harness->engine);
        harness->engine = engine_new(&harness->options);
        if (snapshot_read(harness->engine, "w", snapshot)) {
            engine_tick(harness->engine, harness->now + 1);
            harness_drain(harness);
        } else {
            ck_assert_ptr_null(harness_world(harness, "w"));
            refused++;
        }
        harness->log.list.count = 0;
    }
    *part = sound;
    size_t items = part->type == VALUE_MAP ? 2 * (size_t)part->count : value_length(part);
    for (size_t i = 0; i < items; i++)
        refused += damage(harness, snapshot, &part->items[i]);
    return refused;
}

START_TEST(a_damaged_snapshot_is_refused_or_runs_down_to_nothing)
{
    struct harness *harness = lively_world();
    struct value snapshot = take_snapshot(harness, &harness->arena);
    ck_assert_uint_gt(damage(harness, &snapshot, &snapshot), 100);
    harness_free(harness);
}
END_TEST

TEST_CASE(snapshot)
{
    tcase_add_test(tests, a_copy_gives_the_same_events_in_the_same_order);
    tcase_add_test(tests, another_file_is_applied_as_an_edit);
    tcase_add_test(tests, a_damaged_snapshot_is_refused_or_runs_down_to_nothing);
}
