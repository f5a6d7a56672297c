/* Which mission a transient edit belongs to. */
#include "tests/edits/fixture.h"

START_TEST(an_edit_for_a_new_run_lies_dormant_until_it_begins)
{
    send_batch("one");
    set("{id: base, ring: 9}", TRANSIENT);
    take_events();
    set("{id: fob, " CIRCLE "}", FOR_RUN("two"));
    set("{id: fob, owner: red}", FOR_RUN("two"));
    relate("blue", "red", RELATION_FRIENDLY, FOR_RUN("two"));
    ck_assert_str_eq(take_events(), "");
    ck_assert_str_eq(zone_text("fob"), "none");
    ck_assert_str_eq(relation_text("blue", "red"), "enemy");

    send_batch("one");
    edits_reset(fixture->engine, "w", false, LASTING);
    take_events();
    send_batch("two");
    ck_assert_str_eq(take_events(), "{'action':'reset','transient':true}");
    ck_assert_str_eq(zone_text("fob"), "{'id':'fob','owner':'red'," SHOWN_CIRCLE "}");
    ck_assert_str_eq(field_text("base", "ring"), "none");
    ck_assert_str_eq(relation_text("blue", "red"), "friendly");

    send_batch("three");
    ck_assert_uint_eq(edits_bytes(fixture->engine), 0);
}
END_TEST

START_TEST(it_goes_if_another_run_begins_first)
{
    send_batch("one");
    set("{id: fob, " CIRCLE "}", FOR_RUN("two"));
    send_batch("other");
    send_batch("two");
    ck_assert_str_eq(zone_text("fob"), "none");
}
END_TEST

START_TEST(it_is_checked_against_the_lasting_edits_and_its_own_run)
{
    send_batch("one");
    set("{id: old, " CIRCLE "}", TRANSIENT);
    set("{id: camp, " CIRCLE "}", LASTING);
    ck_assert_int_eq(try_set("{id: old, ring: 1}", FOR_RUN("two")), ENGINE_INVALID_ZONE);
    ck_assert_int_eq(edits_delete_zone(fixture->engine, "w", "old", FOR_RUN("two")),
                     ENGINE_UNKNOWN_ZONE);
    set("{id: camp, ring: 1, hold: 1}", FOR_RUN("two"));
    ck_assert_int_eq(edits_delete_zone(fixture->engine, "w", "base", FOR_RUN("two")), ENGINE_OK);
    ck_assert_int_eq(try_set("{id: base, ring: 1}", FOR_RUN("two")), ENGINE_INVALID_ZONE);
    set("{id: camp, hold: 2}", LASTING);
    send_batch("two");
    ck_assert_str_eq(zone_text("camp"), "{'id':'camp'," SHOWN_CIRCLE ",'ring':1,'hold':2}");
    ck_assert_str_eq(zone_text("base"), "none");
}
END_TEST

START_TEST(the_run_before_is_stale_unless_the_edit_lasts)
{
    send_batch("one");
    send_batch("two");
    ck_assert_int_eq(try_set("{id: base, ring: 1}", FOR_RUN("one")), ENGINE_STALE_RUN);
    set("{id: base, ring: 2}", WITH(.run = TEXT("one")));
    wait_seconds(20);
    set("{id: base, hold: 3}", FOR_RUN("two"));
    ck_assert_str_eq(field_text("base", "hold"), "3");
    send_batch("three");
    ck_assert_str_eq(field_text("base", "ring"), "2");
    ck_assert_str_eq(field_text("base", "hold"), "none");
}
END_TEST

START_TEST(a_world_s_first_run_takes_its_edits_and_keeps_the_rest)
{
    set("{id: base, ring: 1}", TRANSIENT);
    set("{id: base, hold: 2}", FOR_RUN("one"));
    send_batch("one");
    ck_assert_str_eq(edits_text("base"), "{'transient':{'ring':1,'hold':2}}");
}
END_TEST

static const struct {
    double before,
        after; /* seconds from the last batch to the edit, and from that to the new run */
    bool is_kept;
} timings[] = {
    {0.9, 0, false},
    {1, 0.5, true},
    {5, 4.9, true},
    {5, 5.1, false},
    {20, 15, true},
    {20, 25, false},
    {OFFLINE_AFTER, 9e5, true},
};

START_TEST(an_edit_without_a_run_goes_with_the_nearer_one)
{
    send_batch("one");
    set("{id: base, hold: 1, allow_add: [old]}", TRANSIENT);
    wait_seconds(timings[_i].before);
    set("{id: base, ring: 2, allow_add: [new]}", TRANSIENT);
    relate("blue", "red", RELATION_NEUTRAL, TRANSIENT);
    ck_assert_str_eq(field_text("base", "allow"), "['old','new']");
    wait_seconds(timings[_i].after);
    send_batch("two");
    ck_assert_str_eq(edits_text("base"),
                     timings[_i].is_kept ? "{'transient':{'ring':2,'allow_add':['new']}}" : "{}");
    ck_assert_str_eq(relation_text("blue", "red"), timings[_i].is_kept ? "neutral" : "enemy");
}
END_TEST

START_TEST(a_batch_of_the_old_run_or_a_reset_claims_it)
{
    send_batch("one");
    wait_seconds(10);
    set("{id: base, ring: 2}", TRANSIENT);
    if (_i)
        edits_reset(fixture->engine, "w", false, LASTING);
    else
        send_batch("one");
    send_batch("two");
    ck_assert_str_eq(edits_text("base"), "{}");
}
END_TEST

START_TEST(a_long_silence_full_of_edits_takes_bounded_room)
{
    send_batch("one");
    size_t bytes = 0;
    for (int i = 0; i < 200; i++) {
        char edit[40];
        snprintf(edit, sizeof edit, "{id: base, ring: %d}", 1000 + i);
        wait_seconds(0.125);
        set(edit, TRANSIENT);
        bytes = i == 100 ? edits_bytes(fixture->engine) : bytes;
    }
    ck_assert_uint_eq(edits_bytes(fixture->engine), bytes);
    send_batch("two");
    ck_assert_str_eq(field_text("base", "ring"), "1199");
}
END_TEST

TEST_CASE(missions)
{
    tcase_add_checked_fixture(tests, fixture_set_up, fixture_tear_down);
    tcase_add_test(tests, an_edit_for_a_new_run_lies_dormant_until_it_begins);
    tcase_add_test(tests, it_goes_if_another_run_begins_first);
    tcase_add_test(tests, it_is_checked_against_the_lasting_edits_and_its_own_run);
    tcase_add_test(tests, the_run_before_is_stale_unless_the_edit_lasts);
    tcase_add_test(tests, a_world_s_first_run_takes_its_edits_and_keeps_the_rest);
    ADD_TABLE_TEST(tests, an_edit_without_a_run_goes_with_the_nearer_one, timings);
    tcase_add_loop_test(tests, a_batch_of_the_old_run_or_a_reset_claims_it, 0, 2);
    tcase_add_test(tests, a_long_silence_full_of_edits_takes_bounded_room);
}
