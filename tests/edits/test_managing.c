/* Guests, alliances, versions, undoing, and what `config` events tell. */
#include <stdlib.h>

#include "lib/engine/edits/prepare_shapes.h"
#include "lib/engine/edits/zone_change_plan.h"
#include "tests/edits/fixture.h"

START_TEST(guests_are_added_and_removed_over_the_file_s_list)
{
    reload(BASE_WITH("allow: [a, b]"));
    set("{id: base, allow_add: [c, 76561198000000001]}", LASTING);
    set("{id: base, allow_remove: [a, c], deny_add: a}", LASTING);
    ck_assert_str_eq(edits_text("base"), "{'lasting':{'allow_add':['76561198000000001'],"
                                         "'allow_remove':['a','c'],'deny_add':['a']}}");
    reload(BASE_WITH("allow: [a, d]"));
    ck_assert_str_eq(field_text("base", "allow"), "['d','76561198000000001']");
    set("{id: base, allow: [x]}", TRANSIENT);
    ck_assert_str_eq(field_text("base", "allow"), "['x']");
    set("{id: base, allow: null, deny: null}", LASTING);
    ck_assert_str_eq(edits_text("base"), "{}");
}
END_TEST

static const struct {
    const char *edit, *error;
} bad_edits[] = {
    {"{id: base, deny_add: [guest]}", "id \"guest\" is in both allow and deny"},
    {"{id: base, allow_add: [x], allow_remove: [x]}",
     "id \"x\" is in both allow_add and allow_remove"},
    {"{id: base, allow_add: [[x]]}", "an id must be text"},
    {"{id: base, alow_add: [x]}", "did you mean \"allow_add\"?"},
    {"{id: base, armed: raid}", "zone \"base\": unknown schedule \"raid\""},
    {"{id: base, capture: {min: 1}}", "capture has no seconds"},
    {"{id: base, holes: [[[1, 1], [2, 1], [1, 2]]]}", "only a polygon can have holes"},
    {"{id: base, ring: x, circle: {center: [0, 0], radius: 0}}",
     "ring must be a finite number, not \"x\"\nzone \"base\": the shape has no area"},
    {"{id: other, ring: 1}", "zone \"other\": no shape: there is no such zone to change"},
};

START_TEST(a_bad_edit_changes_nothing)
{
    reload(BASE_WITH("allow: [guest]"));
    struct value edit = parse(bad_edits[_i].edit);
    struct buffer errors = {0};
    ck_assert_int_eq(edits_set_zones(fixture->engine, "w", &edit, 1, LASTING), ENGINE_INVALID_ZONE);
    for (size_t i = 0; i < fixture->problems.kept.count; i++)
        buffer_format(&errors, "%s%s", i ? "\n" : "",
                      strstr(fixture->problems.kept.items[i].line, "zone \""));
    assert_has(buffer_string(&errors), bad_edits[_i].error);
    ck_assert_uint_eq(edits_bytes(fixture->engine), 0);
    buffer_free(&errors);
}
END_TEST

START_TEST(relations_are_set_all_or_none_and_reverted)
{
    struct relation_edit edits[] = {{TEXT("blue"), TEXT("red"), RELATION_NEUTRAL},
                                    {TEXT("red"), TEXT("blue"), RELATION_FRIENDLY},
                                    {TEXT("blue"), TEXT("red"), RELATION_FRIENDLY},
                                    {TEXT("red"), TEXT("*"), RELATION_FRIENDLY}};
    ck_assert_int_eq(edits_set_relations(fixture->engine, "w", edits, 4, LASTING),
                     ENGINE_INVALID_ZONE);
    ck_assert_str_eq(relation_text("blue", "red"), "enemy");
    ck_assert_int_eq(edits_set_relations(fixture->engine, "w", edits, 3, WITH(.by = "game")),
                     ENGINE_OK);
    ck_assert_str_eq(take_events(), "{'owner':'blue','faction':'red','relation':'friendly','action'"
                                    ":'relation.set','by':'game'}\n"
                                    "{'owner':'red','faction':'blue','relation':'friendly','action'"
                                    ":'relation.set','by':'game'}");
    relate("blue", "red", RELATION_UNSTATED, TRANSIENT);
    relate("red", "blue", RELATION_UNSTATED, LASTING);
    relate("red", "green", RELATION_UNSTATED, LASTING);
    ck_assert_str_eq(
        take_events(),
        "{'owner':'blue','faction':'red','relation':'enemy','action':'relation.revert','transient':"
        "true}\n"
        "{'owner':'red','faction':'blue','relation':'enemy','action':'relation.revert'}");
    ck_assert_str_eq(show(world_zones_relation_edits(in_force(), &fixture->arena)),
                     "[{'owner':'blue','faction':'red','lasting':'friendly','transient':'file'}]");
    edits_reset(fixture->engine, "w", false, LASTING);
    ck_assert_str_eq(relation_text("blue", "red"), "friendly");
}
END_TEST

START_TEST(an_event_says_who_changed_which_fields)
{
    set("[{id: base, owner: blue, warn: 5, allow_add: [a]}, {id: b, hold: 0, " CIRCLE "}]",
        WITH(.by = "ann"));
    edits_revert_zone(fixture->engine, "w", "base", LASTING);
    edits_delete_zone(fixture->engine, "w", "b", WITH(.by = "bo"));
    ck_assert_str_eq(
        take_events(),
        "{'zones':['base','b'],'fields':['circle','warn','allow'],'action':'zone.set','by':'ann'}\n"
        "{'zones':['base'],'fields':['warn','allow'],'action':'zone.revert'}\n"
        "{'zones':['b'],'edits':{'lasting':{'circle':{'center':['0','0'],'radius':'10'},'hold':0}},"
        "'action':'zone.delete','by':'bo'}");
}
END_TEST

static struct value expecting(const char *id)
{
    struct value expect = value_new_map(&fixture->arena);
    value_put(&expect, id, value_of_text(world_zones_version(in_force(), id, &fixture->arena)));
    return expect;
}

START_TEST(an_edit_made_on_an_old_view_conflicts)
{
    struct value seen = expecting("base"), absent = expecting("new");
    set("{id: new, " CIRCLE "}", WITH(.expect = &absent));
    ck_assert_int_eq(try_set("{id: new, ring: 1}", WITH(.expect = &absent)), ENGINE_CONFLICT);
    ck_assert_str_eq(take_problems(), "zone \"new\" exists already");
    reload(BASE_WITH("") "\ntimeout: 5");
    set("{id: base, ring: 1}", WITH(.expect = &seen, .transient = true));
    ck_assert_int_eq(edits_revert_zone(fixture->engine, "w", "base", WITH(.expect = &seen)),
                     ENGINE_CONFLICT);

    seen = expecting("base");
    set("{id: base, ring: 1}", LASTING); /* the same zone, by other edits */
    ck_assert_int_eq(edits_delete_zone(fixture->engine, "w", "base", WITH(.expect = &seen)),
                     ENGINE_CONFLICT);
    seen = expecting("base");
    reload(BASE_WITH("hold: 1"));
    ck_assert_int_eq(try_set("{id: base, ring: 2}", WITH(.expect = &seen)), ENGINE_CONFLICT);
    seen = expecting("new");
    edits_delete_zone(fixture->engine, "w", "new", LASTING);
    take_problems();
    ck_assert_int_eq(try_set("{id: new, " CIRCLE "}", WITH(.expect = &seen)), ENGINE_CONFLICT);
    ck_assert_str_eq(take_problems(), "zone \"new\" has been deleted since it was read");
}
END_TEST

START_TEST(edits_are_put_back_exactly)
{
    const char *steps[] = {"{id: base, ring: 5, allow_add: [a]}", "{id: base, ring: null, hold: 1}",
                           NULL, "{id: base, polygon: [[0, 0], [9.5, 0], [0, 9]]}",
                           "{id: base, owner: red}"};
    struct value saved[COUNT_OF(steps)];
    const char *zones[COUNT_OF(steps)], *versions[COUNT_OF(steps)];
    send_batch("one");
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        saved[i] = world_zones_zone_edits(in_force(), "base", &fixture->arena);
        zones[i] = zone_text("base");
        versions[i] = show(expecting("base"));
        wait_seconds(1);
        if (steps[i])
            set(steps[i], i % 2 ? TRANSIENT : LASTING);
        else
            edits_delete_zone(fixture->engine, "w", "base", TRANSIENT);
    }
    for (size_t i = COUNT_OF(steps); i-- > 0;) {
        ck_assert_int_eq(edits_restore_zone(fixture->engine, "w", "base", &saved[i], LASTING),
                         ENGINE_OK);
        ck_assert_str_eq(edits_text("base"), show(saved[i]));
        ck_assert_str_eq(zone_text("base"), zones[i]);
        ck_assert_str_eq(show(expecting("base")), versions[i]);
    }
    ck_assert_uint_eq(edits_bytes(fixture->engine), 0);
}
END_TEST

static const char *const bad_restores[] = {
    "[x]",
    "{lastng: {}}",
    "{lasting: 5}",
    "{lasting: {rign: 1}}",
    "{transient: {ring: -1}}",
    "{lasting: {polygon: [[0, 0], [1, 1]]}}",
    "{waiting: [{run: '', change: {}}]}",
    "{waiting: [{change: {owner: '*'}}]}",
};

START_TEST(what_no_edit_could_have_stored_is_not_put_back)
{
    struct value edits = parse(bad_restores[_i]);
    ck_assert_int_eq(edits_restore_zone(fixture->engine, "w", "base", &edits, LASTING),
                     ENGINE_INVALID_ZONE);
    assert_has(take_problems(), "zone \"base\": ");
}
END_TEST

START_TEST(shapes_may_be_prepared_beforehand)
{
    struct value zones =
        parse("[{id: base, ring: 1}, {id: a, circle: {center: [1, 2, 3], radius: 1}}]");
    struct prepared_shapes *shapes = prepared_shapes_new(zones.items, 2, _i ? UP_Z : UP_Y);
    ck_assert_int_eq(edits_set_zones(fixture->engine, "w", zones.items, 2, WITH(.shapes = shapes)),
                     ENGINE_OK);
    ck_assert((world_zones_zone(in_force(), "a")->outline == shapes->zones[1]->outline) == !_i);
    prepared_shapes_free(shapes);
    ck_assert_str_eq(field_text("a", "circle"), "{'center':[1,3],'radius':1}");

    zones = parse("{id: b, polygon: [[0, 0], [1, 1], [1, 0], [0, 1]]}");
    shapes = prepared_shapes_new(&zones, 1, UP_Y);
    ck_assert_int_eq(edits_set_zones(fixture->engine, "w", &zones, 1, WITH(.shapes = shapes)),
                     ENGINE_INVALID_ZONE);
    assert_has(take_problems(), "zone \"b\": ");
    prepared_shapes_free(shapes);
}
END_TEST

START_TEST(zones_built_beforehand_give_way_to_edits_made_meanwhile)
{
    struct value zones = parse("[{id: base, ring: 1}, {id: a, " CIRCLE "}]");
    struct prepared_shapes *shapes = prepared_shapes_new(zones.items, 2, UP_Y);
    prepared_shapes_stage(shapes, zones.items, world_zones_snapshot(in_force()));
    if (_i)
        reload(BASE_WITH("hold: 2"));
    else
        set("{id: base, hold: 2}", TRANSIENT);
    ck_assert_int_eq(edits_set_zones(fixture->engine, "w", zones.items, 2, WITH(.shapes = shapes)),
                     ENGINE_OK);
    ck_assert((world_zones_zone(in_force(), "a") == shapes->changes[1].zone) == !_i);
    prepared_shapes_free(shapes);
    ck_assert_str_eq(zone_text("base"),
                     "{'id':'base','owner':'blue'," SHOWN_CIRCLE ",'ring':1,'hold':2}");
    assert_has(edits_text("a"), "{'lasting':{'circle':");
}
END_TEST

static size_t count_found(void)
{
    struct index_hits hits = {0};
    world_zones_search(in_force(), kernel_find(NULL), (struct point){0}, (struct point){0}, 1,
                       &hits);
    free(hits.found.items);
    return hits.found.count;
}

START_TEST(zones_set_in_bulk_are_found_through_reloads_and_resets)
{
    struct buffer zones = {0};
    for (int i = 0; i < 50; i++)
        buffer_format(&zones, "- {id: z%d, " CIRCLE "}\n", i);
    set(buffer_string(&zones), TRANSIENT);
    buffer_free(&zones);
    set("{id: z0, " CIRCLE "}", LASTING);
    edits_delete_zone(fixture->engine, "w", "z1", LASTING);
    ck_assert_uint_eq(count_found(), 50);
    reload("zones: []");
    ck_assert_uint_eq(count_found(), 49);
    reload("defaults: {ring: 3}\nzones: []");
    ck_assert_str_eq(field_text("z2", "ring"), "3");
    edits_reset(fixture->engine, "w", false, LASTING);
    ck_assert_uint_eq(count_found(), 1);
}
END_TEST

START_TEST(an_entity_is_renamed_wherever_it_is_not_in_force)
{
    reload(BASE_WITH("deny: [ann]"));
    set("{id: base, follow: ann, allow_remove: [ann], deny_remove: [ann]}", LASTING);
    set("{id: base, follow: ''}", TRANSIENT);
    set("{id: hq, allow: [ann], " CIRCLE "}", LASTING);
    const char *before = zone_text("base");
    edits_rename_entity(fixture->engine, "w", TEXT("ann"), TEXT("x"), 0);
    ck_assert_str_eq(zone_text("base"), before);
    assert_has(edits_text("base"),
               "{'lasting':{'follow':'x','allow_remove':['x'],'deny_remove':['ann']}");
    ck_assert_str_eq(field_text("hq", "allow"), "['ann']");
}
END_TEST

TEST_CASE(managing)
{
    tcase_add_checked_fixture(tests, fixture_set_up, fixture_tear_down);
    tcase_add_test(tests, guests_are_added_and_removed_over_the_file_s_list);
    ADD_TABLE_TEST(tests, a_bad_edit_changes_nothing, bad_edits);
    tcase_add_test(tests, relations_are_set_all_or_none_and_reverted);
    tcase_add_test(tests, an_event_says_who_changed_which_fields);
    tcase_add_test(tests, an_edit_made_on_an_old_view_conflicts);
    tcase_add_test(tests, edits_are_put_back_exactly);
    ADD_TABLE_TEST(tests, what_no_edit_could_have_stored_is_not_put_back, bad_restores);
    tcase_add_loop_test(tests, shapes_may_be_prepared_beforehand, 0, 2);
    tcase_add_loop_test(tests, zones_built_beforehand_give_way_to_edits_made_meanwhile, 0, 2);
    tcase_add_test(tests, zones_set_in_bulk_are_found_through_reloads_and_resets);
    tcase_add_test(tests, an_entity_is_renamed_wherever_it_is_not_in_force);
}
