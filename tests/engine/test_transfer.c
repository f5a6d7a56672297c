/* Moving a world and its edits between engines. */
#include "lib/engine/edits/edit_export.h"
#include "lib/engine/edits/edits.h"
#include "lib/engine/world_transfer.h"
#include "tests/engine/engine_harness.h"
#include "tests/support/suite.h"

#define ZONES                                                                                      \
    "factions: {blue: {enemies: [red]}, red: {enemies: [blue]}}\n"                                 \
    "zones: [{id: base, owner: blue, circle: {center: [0, 0], radius: 10}},\n"                     \
    "        {id: far, circle: {center: [90, 0], radius: 10}}]"

static struct harness *here, *there;
static struct buffer exported;

static void set_up(void)
{
    here = harness_new(ZONES, kernel_find(NULL));
    there = harness_new(ZONES, kernel_find(NULL));
}

static void tear_down(void)
{
    harness_drain(here);
    harness_drain(there);
    harness_free(here);
    harness_free(there);
    buffer_free(&exported);
}

static void send_raider(struct harness *harness, const char *run)
{
    struct row row = {.number = 1, .faction = "red", .faction_size = 3};
    struct batch batch = {.rows = &row, .row_count = 1, .run = text_of(run)};
    struct batch_result result;
    ck_assert_int_eq(engine_step(harness->engine, "w", &batch, harness->now, &result), ENGINE_OK);
}

/* Requires these events since the last call. */
static void expect(struct harness *harness, const char *events)
{
    struct buffer told = {0};
    for (size_t i = 0; i < harness->log.list.count; i++) {
        entry_describe(&harness->log.list.items[i], &told);
        buffer_format(&told, "; ");
    }
    harness->log.list.count = 0;
    ck_assert_str_eq(buffer_string(&told), events);
    buffer_free(&told);
}

static void expect_same_zones(bool same)
{
    struct buffer ours = {0};
    struct buffer theirs = {0};
    harness_describe_zones(here, "w", &ours);
    harness_describe_zones(there, "w", &theirs);
    ck_assert_msg(text_equal(buffer_text(&ours), buffer_text(&theirs)) == same, "%s\n%s",
                  buffer_string(&ours), buffer_string(&theirs));
    buffer_free(&ours);
    buffer_free(&theirs);
}

static void move_edits(void)
{
    exported.size = 0;
    engine_export_edits(here->engine, "w", &exported);
    ck_assert_int_eq(engine_import_edits(there->engine, "w", buffer_text(&exported), there->now),
                     EXPORTED_SOUND);
}

#define TRANSIENT_NOW (&(struct edit_options){.now = here->now, .transient = true})

static void make_edits(void)
{
    ck_assert_int_eq(harness_set(here, "w", "{id: base, ring: 5}", false), ENGINE_OK);
    ck_assert_int_eq(harness_set(here, "w", "{id: base, owner: red}", true), ENGINE_OK);
    ck_assert_int_eq(
        harness_set(here, "w", "{id: new, polygon: [[50, 50], [60, 50], [50, 60]]}", false),
        ENGINE_OK);
    ck_assert_int_eq(edits_delete_zone(here->engine, "w", "far", TRANSIENT_NOW), ENGINE_OK);
    struct relation_edit edit = {TEXT("red"), TEXT("green"), RELATION_ENEMY};
    ck_assert_int_eq(
        edits_set_relations(here->engine, "w", &edit, 1, &(struct edit_options){.now = here->now}),
        ENGINE_OK);
}

START_TEST(a_new_epoch_closes_the_old_one_and_survives_a_crash)
{
    epoch_begin(here->engine, "w", 7, here->now);
    send_raider(here, NULL);
    here->log.list.count = 0;
    epoch_begin(here->engine, "w", 9, here->now);
    epoch_set_edits_version(here->engine, "w", 4);
    expect(here, "0 offline handover; 0 exit base/blue 1 inside>outside enemy handover; "
                 "0 clear base/blue handover; ");
    harness_restart(here, false, NULL);
    ck_assert_uint_eq(harness_world(here, "w")->epoch, 9);
    ck_assert_uint_eq(harness_world(here, "w")->edits_version, 4);
    send_raider(here, NULL);
    expect(here, "0 online; 0 enter base/blue 1 outside>inside enemy appeared; "
                 "0 alarm base/blue 1 x1; 0 breach base/blue 1 x1; ");
}
END_TEST

START_TEST(the_oldest_of_many_offline_worlds_keeps_its_new_epoch)
{
    struct batch_result result;
    char name[16];
    for (int i = 0; i < 600; i++) {
        snprintf(name, sizeof name, "w%d", i % 300);
        if (i < 300)
            ck_assert_int_eq(harness_send(here, name, "{entities: []}", &result), ENGINE_OK);
        else
            epoch_hand_over(here->engine, name, here->now);
    }
    epoch_begin(here->engine, "w0", 7, here->now);
    ck_assert_int_eq(harness_send(here, "w0", "{entities: []}", &result), ENGINE_OK);
    ck_assert_uint_eq(harness_world(here, "w0")->epoch, 7);
}
END_TEST

START_TEST(imported_edits_are_stored_and_stay_transient)
{
    send_raider(here, "first");
    make_edits();
    move_edits();
    expect(there, "");
    harness_restart(there, false, NULL);
    send_raider(there, "first");
    expect_same_zones(true);
    send_raider(here, "second");
    expect_same_zones(false);
    send_raider(there, "second");
    expect_same_zones(true);
}
END_TEST

START_TEST(an_import_into_an_online_world_is_an_edit)
{
    send_raider(there, NULL);
    ck_assert_int_eq(
        harness_set(there, "w", "{id: own, circle: {center: [0, 70], radius: 1}}", false),
        ENGINE_OK);
    there->log.list.count = 0;
    make_edits();
    move_edits();
    expect_same_zones(true);
    expect(there,
           "0 exit base/blue 1 inside>outside enemy edit; 0 clear base/blue edit; "
           "0 config {\"action\":\"sync\"}; 0 enter base/red 1 outside>inside friendly edit; ");
    move_edits();
    expect(there, "");
}
END_TEST

START_TEST(transient_edits_of_another_run_are_left_out)
{
    send_raider(here, "first");
    make_edits();
    send_raider(there, "second");
    move_edits();
    send_raider(here, "second");
    expect_same_zones(true);
}
END_TEST

START_TEST(a_copy_ends_with_the_edits_that_the_engine_would)
{
    if (_i)
        send_raider(here, "first");
    make_edits();
    struct engine *copy = engine_copy_edits(here->engine, "w", here->now);
    struct engine *engines[] = {copy, here->engine};
    struct buffer results[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        ck_assert_int_eq(edits_delete_zone(engines[i], "w", "new", TRANSIENT_NOW), ENGINE_OK);
        engine_export_edits(engines[i], "w", &results[i]);
    }
    ck_assert(text_equal(buffer_text(&results[0]), buffer_text(&results[1])));
    buffer_free(&results[0]);
    buffer_free(&results[1]);
    engine_free(copy);
}
END_TEST

TEST_CASE(transfer)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_new_epoch_closes_the_old_one_and_survives_a_crash);
    tcase_add_test(tests, the_oldest_of_many_offline_worlds_keeps_its_new_epoch);
    tcase_add_test(tests, imported_edits_are_stored_and_stay_transient);
    tcase_add_test(tests, an_import_into_an_online_world_is_an_edit);
    tcase_add_test(tests, transient_edits_of_another_run_are_left_out);
    tcase_add_loop_test(tests, a_copy_ends_with_the_edits_that_the_engine_would, 0, 2);
}
