/* What a changed zone file does to the edits over it. */
#include "tests/edits/fixture.h"

#define TRIANGLE "polygon: [[0, 0], [9, 0], [0, 9]]"
#define RAID "timezone: UTC\nschedules: {raid: [{from: '18:00', to: '20:00'}]}\n"

static const struct {
    const char *edit, *file, *left;
} catch_ups[] = {
    {"{id: base, ring: 5, hold: 7}", BASE_WITH("ring: 5.0"), "{'lasting':{'hold':7}}"},
    {"{id: base, owner: blue}", BASE_WITH(""), "{'lasting':{'owner':'blue'}}"},
    {"{id: base, owner: ''}", "zones: [{id: base, " CIRCLE "}]", "{}"},
    {"{id: base, kinds: [a, b]}", BASE_WITH("kinds: [b, a]"), "{}"},
    {"{id: base, capture: {seconds: 5}}", BASE_WITH("capture: {seconds: 5, min: 1}"), "{}"},
    {"{id: base, " TRIANGLE "}", "zones: [{id: base, polygon: [[9, 0], [0, 0], [0, 9]]}]", "{}"},
    {"{id: base, allow_add: [a, b], deny_remove: [c]}", BASE_WITH("allow: [a], deny: [c]"),
     "{'lasting':{'allow_add':['b'],'deny_remove':['c']}}"},
    {"{id: base, allow_remove: [a]}", BASE_WITH("allow: [b]"), "{}"},
    {"{id: base, allow: [a], allow_add: [b]}", BASE_WITH("allow: [b]"),
     "{'lasting':{'allow':['a'],'allow_add':['b']}}"},
};

START_TEST(the_parts_that_the_file_now_says_go)
{
    set(catch_ups[_i].edit, LASTING);
    reload(catch_ups[_i].file);
    ck_assert_str_eq(edits_text("base"), catch_ups[_i].left);
}
END_TEST

START_TEST(a_download_put_in_place_gives_every_zone_back_to_the_file)
{
    reload(AT_WAR "defaults: {ring: 50}\nzones: [{id: a, " CIRCLE "}, {id: b, " CIRCLE
                  "}, {id: c, " CIRCLE "}]");
    set("[{id: a, ring: 0, owner: red}, {id: new, " TRIANGLE "}]", LASTING);
    edits_delete_zone(fixture->engine, "w", "b", LASTING);
    edits_delete_zone(fixture->engine, "w", "c", LASTING);
    set("{id: c, " TRIANGLE "}", LASTING);
    relate("red", "blue", RELATION_FRIENDLY, LASTING);
    relate("*", "green", RELATION_ENEMY, LASTING);
    struct buffer text = {0};
    ck_assert(
        world_zones_export(in_force(), &(struct export_options){0}, &text, &fixture->problems));
    reload(buffer_string(&text));
    buffer_free(&text);
    ck_assert_str_eq(take_problems(), "");
    ck_assert_uint_eq(edits_bytes(fixture->engine), 0);
    ck_assert_str_eq(field_text("a", "ring"), "none");
    set("{id: later, " CIRCLE "}", LASTING);
    ck_assert_str_eq(field_text("later", "ring"), "50");
}
END_TEST

START_TEST(a_transient_edit_stays_and_uncovers_the_file)
{
    set("{id: base, ring: 5, hold: 5}", LASTING);
    set("{id: base, ring: 6, dwell: 1}", TRANSIENT);
    reload(BASE_WITH("ring: 5, hold: 5, dwell: 1"));
    ck_assert_str_eq(edits_text("base"), "{'transient':{'ring':6,'dwell':1}}");
}
END_TEST

START_TEST(a_relation_is_caught_up_with_by_others_too)
{
    relate("blue", "green", RELATION_ENEMY, LASTING);
    relate("blue", "red", RELATION_ENEMY, LASTING);
    reload("factions: {blue: {enemies: [red], others: enemy}}\nzones: []");
    ck_assert_str_eq(show(world_zones_relation_edits(in_force(), &fixture->arena)),
                     "[{'owner':'blue','faction':'red','lasting':'enemy'}]");
}
END_TEST

START_TEST(a_change_that_a_relation_hides_is_warned_of)
{
    relate("blue", "green", RELATION_FRIENDLY, _i ? TRANSIENT : LASTING);
    reload("factions: {blue: {friends: [red]}}\nzones: []");
    ck_assert_str_eq(take_problems(), "");
    reload("factions: {'*': {others: enemy}}\nzones: []");
    assert_has(take_problems(),
               "how \"blue\" sees \"green\": a run-time edit in world \"w\" hides");
}
END_TEST

START_TEST(a_guest_who_was_added_hides_only_their_own_removal)
{
    reload(BASE_WITH("allow: [a, b]"));
    set("{id: base, allow_add: [a]}", TRANSIENT);
    reload(BASE_WITH("allow: [a, c]"));
    ck_assert_str_eq(take_problems(), "");
    reload(BASE_WITH("allow: [c]"));
    assert_has(take_problems(), "hides the file's change");
    ck_assert_str_eq(field_text("base", "allow"), "['c','a']");
}
END_TEST

START_TEST(a_zone_whose_schedule_has_gone_is_armed_until_it_is_back)
{
    reload(RAID BASE_WITH("armed: false"));
    set("{id: base, armed: raid, ring: 5}", LASTING);
    reload(BASE_WITH("armed: false"));
    assert_has(
        take_problems(),
        "edit of its armed in world \"w\" does not fit the file, so the zone is always armed");
    set("{id: base, owner: red}", LASTING);
    ck_assert_str_eq(zone_text("base"), "{'id':'base','owner':'red'," SHOWN_CIRCLE ",'ring':5}");
    reload(RAID BASE_WITH("armed: false"));
    ck_assert_str_eq(field_text("base", "armed"), "'raid'");
}
END_TEST

START_TEST(an_id_that_comes_to_be_in_both_lists_is_denied)
{
    set("{id: base, allow_add: [spy, guest]}", LASTING);
    reload(BASE_WITH("deny: [spy]"));
    assert_has(take_problems(), "an id that is also in deny is denied");
    set("{id: base, owner: red}", LASTING);
    ck_assert_str_eq(field_text("base", "allow"), "['guest']");
    ck_assert_str_eq(field_text("base", "deny"), "['spy']");
}
END_TEST

START_TEST(triples_follow_the_file_s_up)
{
    set("{id: camp, circle: {center: [1, 2, 3], radius: 1}}", LASTING);
    reload("up: z\nzones: []");
    ck_assert_str_eq(field_text("camp", "circle"), "{'center':[1,2],'radius':1}");
}
END_TEST

TEST_CASE(catch_up)
{
    tcase_add_checked_fixture(tests, fixture_set_up, fixture_tear_down);
    ADD_TABLE_TEST(tests, the_parts_that_the_file_now_says_go, catch_ups);
    tcase_add_test(tests, a_download_put_in_place_gives_every_zone_back_to_the_file);
    tcase_add_test(tests, a_transient_edit_stays_and_uncovers_the_file);
    tcase_add_test(tests, a_relation_is_caught_up_with_by_others_too);
    tcase_add_loop_test(tests, a_change_that_a_relation_hides_is_warned_of, 0, 2);
    tcase_add_test(tests, a_guest_who_was_added_hides_only_their_own_removal);
    tcase_add_test(tests, a_zone_whose_schedule_has_gone_is_armed_until_it_is_back);
    tcase_add_test(tests, an_id_that_comes_to_be_in_both_lists_is_denied);
    tcase_add_test(tests, triples_follow_the_file_s_up);
}
