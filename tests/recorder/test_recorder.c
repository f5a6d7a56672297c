/* The recorder beside an engine, on a clock that the tests move. */
#include <ftw.h>
#include <stdlib.h>
#include <unistd.h>

#include "daemon/recorder/playback_seek.h"
#include "daemon/recorder/recorder.h"
#include "daemon/recorder/segment_files.h"
#include "lib/codec/json.h"
#include "lib/engine/query.h"
#include "proto/edit_request.h"
#include "tests/support/suite.h"

/* Thursday 2026-12-24 19:58 UTC. */
#define START_MS 1798142280000ULL

enum { PLAYERS = 12, TICK_MS = 50, HOUR_MS = 3600 * 1000 };

static const char zones_text[] =
    "timeout: 3\n"
    "timezone: UTC\n"
    "schedules: {raid: [{from: '19:59', to: '20:01'}]}\n"
    "factions: {blue: {enemies: [red]}, red: {enemies: [blue]}}\n"
    "defaults: {owner: blue, ring: 20, hold: 2.5, repeat: 4}\n"
    "zones:\n"
    "- {id: a, armed: raid, dwell: 1.3, circle: {center: [0, 0], radius: 40}}\n"
    "- {id: b, warn: 5, capture: {seconds: 2.2}, circle: {center: [80, 0], radius: 30}}\n"
    "- {id: c, follow: {entity: 0, rotate: true}, rectangle: {center: [0, 0], size: [9, 50]}}\n";

struct fixture {
    char folder[32];
    uv_loop_t loop;
    struct zone_file *zones;
    struct engine *engine;
    struct recorder *recorder;
    uint64_t at, random;
    struct row rows[PLAYERS];
    struct buffer events;
};

static const struct zone_file *zones_for(void *fixture, const char *world)
{
    (void)world;
    return ((struct fixture *)fixture)->zones;
}

static void describe_event(void *events, const struct event *event, uint64_t at)
{
    buffer_format(events, "%ju %a %s %s %.*s %d %a\n", (uintmax_t)at, event->time,
                  event_type_name(event->type), event->zone ? event->zone->id : "-",
                  TEXT_ARGS(event->entity), (int)event->reason, event->distance);
}

static void on_event(void *context, const struct event *event)
{
    struct fixture *fixture = context;
    describe_event(&fixture->events, event, fixture->at);
    recorder_add_event(fixture->recorder, event, fixture->at);
}

static void start(struct fixture *fixture, uint64_t seed, double days, double megabytes)
{
    *fixture = (struct fixture){"/tmp/picket-recorder-XXXXXX", .at = START_MS, .random = seed};
    ck_assert(mkdtemp(fixture->folder) && uv_loop_init(&fixture->loop) == 0);
    struct problems problems = {0};
    fixture->zones = zone_file_parse(text_of(zones_text), &problems);
    ck_assert_msg(fixture->zones, "%s", problems_first_error(&problems));
    problems_free(&problems);
    fixture->engine = engine_new(&(struct engine_options){.kernel = kernel_find(NULL),
                                                          .limits = ENGINE_DEFAULT_LIMITS,
                                                          .offline_after = 8,
                                                          .zones_for = zones_for,
                                                          .on_event = on_event,
                                                          .context = fixture});
    fixture->recorder = recorder_new(&fixture->loop, fixture->folder, fixture->engine);
    recorder_configure(fixture->recorder, days, megabytes);
    for (size_t i = 0; i < PLAYERS; i++)
        fixture->rows[i] = (struct row){
            .number = i, .faction = i % 3 ? "red" : "blue", .faction_size = i % 3 ? 3 : 4};
}

static int remove_one(const char *path, const struct stat *about, int type, struct FTW *place)
{
    (void)about, (void)type, (void)place;
    return remove(path);
}

static void remove_tree(const char *path)
{
    ck_assert_int_eq(nftw(path, remove_one, 8, FTW_DEPTH | FTW_PHYS), 0);
}

static void finish(struct fixture *fixture)
{
    uv_run(&fixture->loop, UV_RUN_DEFAULT);
    recorder_free(fixture->recorder);
    uv_run(&fixture->loop, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(&fixture->loop), 0);
    engine_free(fixture->engine);
    zone_file_free(fixture->zones);
    buffer_free(&fixture->events);
    remove_tree(fixture->folder);
}

static double advance(struct fixture *fixture, uint64_t ms)
{
    fixture->at += ms;
    engine_set_date(fixture->engine, (double)fixture->at / 1000);
    return 777 + (double)(fixture->at - START_MS) / 1000.1;
}

/* It waits for whatever the tick has sent to be written. */
static void tick(struct fixture *fixture, uint64_t ms)
{
    double now = advance(fixture, ms);
    recorder_begin_all(fixture->recorder, now, fixture->at);
    engine_tick(fixture->engine, now);
    recorder_end_tick(fixture->recorder);
    uv_run(&fixture->loop, UV_RUN_DEFAULT);
}

/* Some of the players move, and report on the daemon's clock. */
static void report(struct fixture *fixture)
{
    struct row rows[PLAYERS];
    struct batch batch = {.rows = rows};
    for (size_t i = 0; i < PLAYERS; i++) {
        struct row *row = &fixture->rows[i];
        for (size_t axis = 0; axis < 2; axis++)
            row->pos[axis] = row->pos[axis] * 0.97 + random_between(&fixture->random, -30, 33);
        row->heading = (float)random_below(&fixture->random, 360);
        if (random_below(&fixture->random, 2))
            rows[batch.row_count++] = *row;
    }
    double now = advance(fixture, 1);
    struct batch_result result;
    recorder_begin_step(fixture->recorder, "w", now, fixture->at);
    ck_assert_int_eq(engine_step(fixture->engine, "w", &batch, now, &result), ENGINE_OK);
    recorder_add_batch(fixture->recorder, &batch, &result);
}

static void edit(struct fixture *fixture)
{
    struct arena arena = {0};
    struct value request;
    struct json_error error;
    struct refusal refusal;
    char *json = memory_format("{\"zone\": {\"id\": \"a\", \"ring\": %d}, \"transient\": true}",
                               (int)random_below(&fixture->random, 50));
    ck_assert(json_parse(text_of(json), &arena, &request, &error));
    double now = advance(fixture, 1);
    recorder_begin_step(fixture->recorder, "w", now, fixture->at);
    ck_assert(edit_request_apply(fixture->engine, "zone.set", "w", &request,
                                 (struct edit_options){.now = now}, &arena, &refusal));
    recorder_add_edit(fixture->recorder, "zone.set", &request, NULL);
    arena_free(&arena);
    free(json);
}

static struct segment_list list_segments(const struct fixture *fixture)
{
    struct segment_list list = {0};
    struct world_folder folder = world_folder_of("w");
    ck_assert_int_eq(segment_list_read(&list, recorder_status(fixture->recorder).root, &folder), 0);
    return list;
}

/* Plays each segment from its own state, or with `is_joined` from that of the first alone. */
static void replay(const struct fixture *fixture, bool is_joined, struct buffer *events)
{
    struct segment_list list = list_segments(fixture);
    struct world_folder folder = world_folder_of("w");
    struct entry_playback player = {
        .options = {.kernel = kernel_find(NULL), .on_event = describe_event, .context = events}};
    ck_assert_uint_gt(list.files.count, 5);
    for (size_t i = 0; i < list.files.count; i++) {
        char *path =
            segment_path(recorder_status(fixture->recorder).root, &folder, &list.files.items[i]);
        struct buffer frames = {0};
        ck_assert_int_eq(segment_file_read(path, 0, SIZE_MAX, &frames), 0);
        struct segment_reader reader = {.frames = buffer_text(&frames)};
        struct refusal refusal;
        for (struct entry entry; segment_read(&reader, &entry);)
            if (!(is_joined && i > 0 && entry.type <= ENTRY_STATE) &&
                !entry_playback_apply(&player, &entry, &refusal))
                ck_abort_msg("%s", refusal.message);
        ck_assert(!reader.fault);
        segment_reader_free(&reader);
        buffer_free(&frames);
        free(path);
    }
    entry_playback_free(&player);
    free(list.files.items);
}

static void expect_same_lines(const char *got, const char *expected)
{
    size_t line = 0;
    size_t at = 0;
    for (; got[at] && got[at] == expected[at]; at++)
        line = got[at] == '\n' ? at + 1 : line;
    ck_assert_msg(got[at] == expected[at], "got %.200s\nnot %.200s", got + line, expected + line);
}

START_TEST(timers_silences_schedules_and_edits_play_again_exactly)
{
    struct fixture fixture;
    start(&fixture, (uint64_t)_i, 1, 0.5);
    while (fixture.at < START_MS + 200 * 1000) {
        report(&fixture);
        if (random_below(&fixture.random, 15) == 0)
            edit(&fixture);
        uint64_t ticks =
            random_below(&fixture.random, random_below(&fixture.random, 25) ? 25 : 300);
        while (ticks-- > 0)
            tick(&fixture, TICK_MS);
        /* With so little room, the next batch begins a new segment. */
        if (random_below(&fixture.random, 12) == 0) {
            recorder_configure(fixture.recorder, 1, 0.0001);
            report(&fixture);
            recorder_configure(fixture.recorder, 1, 0.5);
        }
    }
    recorder_stop(fixture.recorder);
    uv_run(&fixture.loop, UV_RUN_DEFAULT);
    for (int is_joined = 0; is_joined < 2; is_joined++) {
        struct buffer events = {0};
        replay(&fixture, is_joined, &events);
        expect_same_lines(buffer_string(&events), buffer_string(&fixture.events));
        buffer_free(&events);
    }
    ck_assert(strstr(buffer_string(&fixture.events), "control b"));
    finish(&fixture);
}
END_TEST

static void play_for(struct fixture *fixture, size_t batches, uint64_t interval_ms)
{
    for (size_t i = 0; i < batches; i++) {
        report(fixture);
        tick(fixture, interval_ms);
    }
}

static enum seek_result seek(const struct fixture *fixture, uint64_t at)
{
    struct entry_playback player = {.options.kernel = kernel_find(NULL)};
    struct refusal refusal;
    enum seek_result result =
        playback_seek(&player, recorder_status(fixture->recorder).root, "w", at,
                      recorder_is_recording(fixture->recorder, "w"), &refusal);
    entry_playback_free(&player);
    return result;
}

START_TEST(nothing_outlasts_its_days_even_once_the_recorder_is_off)
{
    struct fixture fixture;
    start(&fixture, 1, 0.25, 100);
    play_for(&fixture, 48, HOUR_MS / 4);
    ck_assert_int_eq(seek(&fixture, fixture.at - 6 * HOUR_MS - 1), SEEK_UNRECORDED);
    ck_assert_int_eq(seek(&fixture, fixture.at - 5 * HOUR_MS), SEEK_FOUND);
    recorder_configure(fixture.recorder, 0, 0);
    for (int hours = 3; hours <= 6; hours += 3) {
        tick(&fixture, 3 * HOUR_MS);
        struct segment_list list = list_segments(&fixture);
        ck_assert_int_eq(list.files.count > 0, hours == 3);
        free(list.files.items);
    }
    finish(&fixture);
}
END_TEST

START_TEST(the_oldest_makes_way_within_the_megabytes)
{
    struct fixture fixture;
    start(&fixture, 1, 7, 0.0625);
    play_for(&fixture, 1200, 1000);
    struct segment_list list = list_segments(&fixture);
    uint64_t bytes = 0;
    for (size_t i = 0; i < list.files.count; i++)
        bytes += list.files.items[i].bytes;
    ck_assert(bytes > 32768 && bytes <= 65536);
    ck_assert_uint_eq(segment_list_last_of_stretch(&list, 0), list.files.count - 1);
    ck_assert_int_eq(seek(&fixture, START_MS + 10000), SEEK_UNRECORDED);
    ck_assert_int_eq(seek(&fixture, fixture.at - 60000), SEEK_FOUND);
    free(list.files.items);
    finish(&fixture);
}
END_TEST

START_TEST(a_failed_write_leaves_a_gap_and_then_recording_goes_on)
{
    struct fixture fixture;
    start(&fixture, 1, 7, 100);
    play_for(&fixture, 10, 3000);
    const char *root = recorder_status(fixture.recorder).root;
    char *aside = memory_format("%s.aside", root);
    ck_assert(rename(root, aside) == 0 && symlink("nowhere", root) == 0);
    uint64_t broken_at = fixture.at;
    play_for(&fixture, 10, 3000);
    ck_assert(unlink(root) == 0 && rename(aside, root) == 0);
    play_for(&fixture, 10, 3000);

    ck_assert_uint_gt(recorder_status(fixture.recorder).gaps, 0);
    struct segment_list list = list_segments(&fixture);
    ck_assert(list.files.count == 2 && !list.files.items[1].continues);
    ck_assert_int_eq(seek(&fixture, broken_at - 10000), SEEK_FOUND);
    ck_assert_int_eq(seek(&fixture, broken_at + 15000), SEEK_UNRECORDED);
    ck_assert_int_eq(seek(&fixture, fixture.at - 10000), SEEK_FOUND);
    free(list.files.items);
    free(aside);
    finish(&fixture);
}
END_TEST

/* While the loop does not run, it hears of no write, as if the disk had stalled. */
START_TEST(falling_behind_leaves_a_gap_and_holds_no_more_memory)
{
    struct fixture fixture;
    start(&fixture, 1, 7, 10000);
    play_for(&fixture, 3, 3000);
    char *message = memset(memory_new((1 << 20) + 1, 1), 'x', 1 << 20);
    for (int i = 0; i < 70; i++) {
        double now = advance(&fixture, 1000);
        recorder_add_refusal(fixture.recorder, "w", message, now, fixture.at);
    }
    report(&fixture);
    uint64_t behind_at = fixture.at;
    ck_assert(!recorder_is_recording(fixture.recorder, "w"));
    ck_assert_uint_eq(recorder_status(fixture.recorder).gaps, 1);
    play_for(&fixture, 5, 3000);
    ck_assert_int_eq(seek(&fixture, behind_at), SEEK_UNRECORDED);
    ck_assert_int_eq(seek(&fixture, fixture.at - 4000), SEEK_FOUND);
    free(message);
    finish(&fixture);
}
END_TEST

TEST_CASE(recorder)
{
    tcase_add_loop_test(tests, timers_silences_schedules_and_edits_play_again_exactly, 0, 12);
    tcase_add_test(tests, nothing_outlasts_its_days_even_once_the_recorder_is_off);
    tcase_add_test(tests, the_oldest_makes_way_within_the_megabytes);
    tcase_add_test(tests, falling_behind_leaves_a_gap_and_holds_no_more_memory);
    tcase_add_test(tests, a_failed_write_leaves_a_gap_and_then_recording_goes_on);
}
