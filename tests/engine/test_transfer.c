/* Moving a world and its edits between engines. */
#include "lib/engine/transfer.h"
#include "tests/engine/rig.h"
#include "tests/support/suite.h"

#define ZONES                                                                                      \
    "factions: {blue: {enemies: [red]}, red: {enemies: [blue]}}\n"                                 \
    "zones: [{id: base, owner: blue, circle: {center: [0, 0], radius: 10}},\n"                     \
    "        {id: far, circle: {center: [90, 0], radius: 10}}]"

static struct rig *here, *there;
static struct buffer exported;

static void set_up(void)
{
    here = rig_new(ZONES, kernel_find(NULL));
    there = rig_new(ZONES, kernel_find(NULL));
}

static void tear_down(void)
{
    rig_drain(here);
    rig_drain(there);
    rig_free(here);
    rig_free(there);
    buffer_free(&exported);
}

static void send_raider(struct rig *rig, const char *run)
{
    struct row row = {.number = 1, .faction = "red", .faction_size = 3};
    struct batch batch = {.rows = &row, .row_count = 1, .run = text_of(run)};
    struct batch_result result;
    ck_assert_int_eq(engine_step(rig->engine, "w", &batch, rig->now, &result), OUTCOME_DONE);
}

/* Requires these events since the last call. */
static void expect(struct rig *rig, const char *events)
{
    struct buffer told = {0};
    for (size_t i = 0; i < rig->log.list.count; i++) {
        entry_describe(&rig->log.list.items[i], &told);
        buffer_format(&told, "; ");
    }
    rig->log.list.count = 0;
    ck_assert_str_eq(buffer_string(&told), events);
    buffer_free(&told);
}

static void expect_same_zones(bool same)
{
    struct buffer ours = {0};
    struct buffer theirs = {0};
    rig_describe_zones(here, "w", &ours);
    rig_describe_zones(there, "w", &theirs);
    ck_assert_msg(text_equal(buffer_text(&ours), buffer_text(&theirs)) == same, "%s\n%s",
                  buffer_string(&ours), buffer_string(&theirs));
    buffer_free(&ours);
    buffer_free(&theirs);
}

static void move_edits(void)
{
    exported.size = 0;
    transfer_export(rig_world(here, "w"), &exported);
    ck_assert(transfer_import(there->engine, "w", buffer_text(&exported), there->now));
}

static void make_edits(void)
{
    ck_assert_int_eq(rig_set(here, "w", "{id: base, ring: 5}", false), OUTCOME_DONE);
    ck_assert_int_eq(rig_set(here, "w", "{id: base, owner: red}", true), OUTCOME_DONE);
    ck_assert_int_eq(
        rig_set(here, "w", "{id: new, polygon: [[50, 50], [60, 50], [50, 60]]}", false),
        OUTCOME_DONE);
    ck_assert_int_eq(engine_delete_zone(here->engine, "w", "far", true, here->now), OUTCOME_DONE);
    struct relation_edit edit = {TEXT("red"), TEXT("green"), RELATION_ENEMY};
    ck_assert_int_eq(engine_set_relation(here->engine, "w", edit, false, here->now), OUTCOME_DONE);
}

START_TEST(a_new_epoch_closes_the_old_one_and_survives_a_crash)
{
    transfer_begin_epoch(here->engine, "w", 7, here->now);
    send_raider(here, NULL);
    here->log.list.count = 0;
    transfer_begin_epoch(here->engine, "w", 9, here->now);
    transfer_set_edition(here->engine, "w", 4);
    expect(here, "0 offline handover; 0 exit base/blue 1 inside>outside enemy handover; "
                 "0 clear base/blue handover; ");
    rig_restart(here, false, NULL);
    ck_assert_uint_eq(rig_world(here, "w")->epoch, 9);
    ck_assert_uint_eq(rig_world(here, "w")->edition, 4);
    send_raider(here, NULL);
    expect(here, "0 online; 0 enter base/blue 1 outside>inside enemy appeared; "
                 "0 alarm base/blue 1 x1; 0 breach base/blue 1 x1; ");
}
END_TEST

START_TEST(imported_edits_are_stored_and_stay_transient)
{
    send_raider(here, "first");
    make_edits();
    move_edits();
    expect(there, "");
    rig_restart(there, false, NULL);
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
    ck_assert_int_eq(rig_set(there, "w", "{id: own, circle: {center: [0, 70], radius: 1}}", false),
                     OUTCOME_DONE);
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

START_TEST(an_understudy_ends_with_the_edits_that_the_engine_would)
{
    if (_i)
        send_raider(here, "first");
    make_edits();
    struct engine *copy = transfer_understudy(here->engine, "w", here->now);
    struct engine *engines[] = {copy, here->engine};
    struct buffer results[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        ck_assert_int_eq(engine_delete_zone(engines[i], "w", "new", true, here->now), OUTCOME_DONE);
        transfer_export(map_find(&engines[i]->worlds, TEXT("w")), &results[i]);
    }
    ck_assert(text_equal(buffer_text(&results[0]), buffer_text(&results[1])));
    buffer_free(&results[0]);
    buffer_free(&results[1]);
    engine_free(copy);
}
END_TEST

START_TEST(damaged_edits_are_refused_whole_or_do_no_harm)
{
    make_edits();
    send_raider(there, NULL);
    move_edits();
    uint64_t seed = 1;
    size_t refused = 0;
    for (int i = 0; i < 3000; i++) {
        char *damaged = memory_copy(exported.data, exported.size);
        damaged[random_below(&seed, exported.size)] = (char)random_bits(&seed);
        size_t size = i % 4 ? exported.size : random_below(&seed, exported.size);
        uint64_t changes = rig_world(there, "w")->edit_changes;
        bool is_taken =
            transfer_import(there->engine, "w", (struct text){damaged, size}, there->now);
        if (!is_taken && rig_world(there, "w")->edit_changes != changes)
            ck_abort_msg("round %d was refused, but changed the world", i);
        refused += !is_taken;
        free(damaged);
    }
    ck_assert_uint_gt(refused, 500);
}
END_TEST

TEST_CASE(transfer)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_new_epoch_closes_the_old_one_and_survives_a_crash);
    tcase_add_test(tests, imported_edits_are_stored_and_stay_transient);
    tcase_add_test(tests, an_import_into_an_online_world_is_an_edit);
    tcase_add_test(tests, transient_edits_of_another_run_are_left_out);
    tcase_add_loop_test(tests, an_understudy_ends_with_the_edits_that_the_engine_would, 0, 2);
    tcase_add_test(tests, damaged_edits_are_refused_whole_or_do_no_harm);
}
