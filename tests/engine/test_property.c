/* What holds whatever happens: two worlds through batches, edits, resets, reloads and restarts.
 * PICKET_TEST_SCENES sets how many scenes. */
#include <stdlib.h>

#include "lib/codec/json.h"
#include "lib/engine/edits/zones_view.h"
#include "lib/engine/state/state_read.h"
#include "lib/engine/state/state_write.h"
#include "tests/engine/event_model.h"
#include "tests/support/suite.h"

enum { SCENES = 40, ACTS = 200, WORLDS = 2 };

static const char *const worlds[WORLDS] = {"north", "south"};

struct trial {
    uint64_t seed, seq;
    int act;
    struct scene *scene;
    struct harness *harness;
    struct event_model models[WORLDS];
};

static void require(const struct trial *trial, const char *fault)
{
    if (fault)
        ck_abort_msg("seed %d, act %d: %s", (int)trial->seed, trial->act, fault);
}

static void check_counters(const struct trial *trial)
{
    size_t online = 0, presences = 0, alarms = 0;
    for (const struct event_model *f = trial->models; f < trial->models + WORLDS; f++) {
        online += f->is_online;
        for (size_t z = 0; z < SPEC_ZONES; z++) {
            alarms += f->zones[z].episode != 0;
            for (size_t i = 0; i < SCENE_ENTITIES; i++)
                presences += f->zones[z].entities[i].level != LEVEL_OUTSIDE;
        }
    }
    const struct engine *engine = trial->harness->engine;
    if (engine->online_count != online || engine->held.presences != presences ||
        engine->alarm_count != alarms)
        require(trial, "a counter is wrong");
}

static void check_step(struct trial *trial)
{
    struct log *log = &trial->harness->log;
    for (size_t i = 0; i < log->list.count; i++)
        require(trial, log->list.items[i].seq == ++trial->seq ? NULL : "a hole in `seq`");
    for (size_t w = 0; w < WORLDS; w++) {
        require(trial, event_model_hear(&trial->models[w], worlds[w], log));
        require(trial,
                event_model_compare(&trial->models[w], harness_world(trial->harness, worlds[w])));
    }
    check_counters(trial);
    log->list.count = 0;
}

static struct buffer describe_edits(const struct harness *harness)
{
    struct buffer out = {0};
    for (size_t w = 0; w < WORLDS; w++) {
        harness_describe_zones(harness, worlds[w], &out);
        const struct world *world = harness_world(harness, worlds[w]);
        if (!world)
            continue;
        struct arena arena = {0};
        struct value relations = world_zones_relation_edits(&world->in_force, &arena);
        if (relations.count)
            json_append(&out, &relations);
        arena_free(&arena);
    }
    return out;
}

static void restart(struct trial *trial, bool is_clean, bool changes_file)
{
    if (changes_file)
        scene_revise(trial->scene);
    struct buffer before = describe_edits(trial->harness);
    harness_restart(trial->harness, is_clean, changes_file ? scene_file(trial->scene) : NULL);
    struct buffer after = describe_edits(trial->harness);
    if (!changes_file && trial->harness->log.list.count)
        require(trial, "a restart gave an event");
    if (!changes_file && !text_equal(buffer_text(&before), buffer_text(&after)))
        require(trial, "a restart changed the edits");
    buffer_free(&before);
    buffer_free(&after);
}

static void begin(struct trial *trial, uint64_t seed)
{
    *trial = (struct trial){.seed = seed, .scene = scene_new(seed)};
    trial->harness = harness_new(scene_file(trial->scene), kernel_find(NULL));
}

static void play(struct trial *trial, int acts)
{
    uint64_t random = ~trial->seed;
    for (trial->act = 0; trial->act < acts; trial->act++) {
        uint64_t choice = random_below(&random, 80);
        if (choice < 6) {
            restart(trial, choice % 2, choice < 2);
        } else if (choice == 6) {
            harness_compact(trial->harness);
        } else {
            struct act act = scene_next(trial->scene);
            struct batch_result result;
            scene_perform(trial->scene, &act, trial->harness, worlds[choice % 4 == 0], &result);
        }
        check_step(trial);
    }
}

static void end(struct trial *trial)
{
    harness_drain(trial->harness);
    check_step(trial);
    harness_free(trial->harness);
    scene_free(trial->scene);
}

START_TEST(events_always_add_up_to_the_state)
{
    for (uint64_t i = scene_count(SCENES); i > 0; i--) {
        struct trial trial;
        begin(&trial, 1000000 + i);
        play(&trial, ACTS);
        end(&trial);
    }
}
END_TEST

/* Damage that leaves the records well formed is the journal's to notice, but must still give an
 * engine that can run down to nothing. Returns whether they were taken. */
static bool try_records(struct harness *harness, struct text records)
{
    struct engine *sound = harness->engine;
    char *exact = memcpy(memory_new(records.size + !records.size, 1), records.data, records.size);
    harness->engine = engine_new(&harness->options);
    bool taken =
        state_read_engine(harness->engine, (struct text){exact, records.size}, 0, harness->now);
    free(exact);
    if (taken)
        harness_drain(harness);
    else if (harness->log.list.count)
        ck_abort_msg("refused records gave events");
    engine_free(harness->engine);
    harness->engine = sound;
    harness->log.list.count = 0;
    return taken;
}

START_TEST(damaged_records_fail_cleanly)
{
    struct harness *harness = harness_new(
        "{defaults: {ring: 5}, factions: {'*': {others: enemy}}, zones: ["
        "{id: a, name: A, owner: blue, meta: {k: v}, circle: {center: [0, 0], radius: 9}},"
        "{id: b, dwell: 5, circle: {center: [0, 0], radius: 2}}]}",
        kernel_find(NULL));
    struct row rows[] = {{.number = 1, .faction = "red", .faction_size = 3},
                         {.number = 2, .pos = {12}}};
    struct batch_result result;
    ck_assert(!harness_set(harness, "w",
                           "{id: c, polygon: [[0, 0], [9, 0], [0, 9]], enabled: true}", true));
    ck_assert(!engine_step(harness->engine, "w",
                           &(struct batch){.rows = rows, .row_count = 2, .run = TEXT("r")},
                           harness->now, &result));
    ck_assert(!edits_set_relations(
        harness->engine, "w", &(struct relation_edit){TEXT("blue"), TEXT("red"), RELATION_FRIENDLY},
        1, &(struct edit_options){.now = harness->now}));
    harness->log.list.count = 0;
    struct buffer *stored = &harness->stored;
    ck_assert(try_records(harness, buffer_text(stored)));
    ck_assert(!try_records(harness, (struct text){stored->data, stored->size - 1}));
    ck_assert(!try_records(harness, (struct text){stored->data + 3, stored->size - 3}));

    size_t taken = 0;
    for (size_t size = 0; size < stored->size; size++)
        taken += try_records(harness, (struct text){stored->data, size});
    ck_assert_uint_lt(taken, 20); /* only cuts between records */
    for (size_t i = 0; i < stored->size; i++) {
        char sound = stored->data[i];
        const char damage[] = {0, (char)0xff, (char)(sound + 1), (char)(sound - 1)};
        for (size_t k = 0; k < COUNT_OF(damage); k++) {
            stored->data[i] = damage[k];
            try_records(harness, buffer_text(stored));
        }
        stored->data[i] = sound;
    }
    harness_free(harness);
}
END_TEST

TEST_CASE(property)
{
    tcase_add_test(tests, events_always_add_up_to_the_state);
    tcase_add_test(tests, damaged_records_fail_cleanly);
}
