/* Whatever is in force exports to a file that loads. */
#include <stdlib.h>

#include "tests/edits/fixture.h"

static const char *export_with(struct export_options options)
{
    struct buffer text = {0};
    ck_assert(world_zones_export(in_force(), &options, &text, &fixture->problems));
    const char *kept = arena_copy(&fixture->arena, buffer_text(&text)).data;
    buffer_free(&text);
    return kept;
}

static void assert_loads_the_same(void)
{
    struct fixture *copy = fixture_new(export_with((struct export_options){0}));
    struct index_hits zones = {0};
    world_zones_list(in_force(), &zones);
    ck_assert_uint_eq(copy->file->zone_count, zones.found.count);
    for (size_t i = 0; i < zones.found.count; i++)
        ck_assert(zone_equal(copy->file->zones[i], zones.found.items[i]));
    ck_assert(schedules_equal(&copy->file->schedules, &fixture->file->schedules));
    ck_assert(copy->file->has_max_speed == fixture->file->has_max_speed);
    ck_assert_str_eq(
        show(relations_to_value((struct relations){.file = copy->file->factions}, &fixture->arena)),
        show(world_zones_factions(in_force(), &fixture->arena)));
    free(zones.found.items);
    fixture_free(copy);
}

static const char *const names[] = {"Blue", "BLUE", "null",     "~",        "<<",   "false",
                                    "007",  "a: b", "\xc3\x84", "\xc3\xa4", "a\nb", " "};

START_TEST(any_names_load)
{
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct value name = value_of_text(text_of(names[i])),
                     list = value_new_list(&fixture->arena, 1);
        struct value zone = value_new_map(&fixture->arena),
                     capture = value_new_map(&fixture->arena);
        list.items[0] = name;
        value_put(&capture, "seconds", value_of_real(1));
        value_put(&capture, "by", list);
        value_put(&zone, "id", name);
        value_put(&zone, "circle", parse("{center: [0, 0], radius: 1}"));
        value_put(&zone, "follow", name);
        value_put(&zone, "deny", list);
        if (_i == 0)
            value_put(&zone, "owner", name);
        if (_i == 1)
            value_put(&zone, "capture", capture);
        if (_i >= 2)
            relate(_i == 2 ? names[i] : "*", _i == 2 ? "red" : names[i], RELATION_ENEMY, LASTING);
        ck_assert_int_eq(edits_set_zones(fixture->engine, "w", &zone, 1, LASTING), ENGINE_OK);
    }
    assert_loads_the_same();
    assert_has(export_with((struct export_options){0}), "distinct_factions: [");
}
END_TEST

START_TEST(every_field_and_default_loads)
{
    reload(
        "timezone: Europe/Berlin\nschedules: {raid: [{days: [fri], from: '18:00', to: "
        "'2:00:30'}]}\n" AT_WAR "defaults: {owner: red, ring: 1, height: {min: 0}, margin: 1, "
        "dwell: 1, hold: 1, repeat: 0,\n"
        "  warn: 1, priority: -1, kinds: a, ignore_kinds: b, armed: raid, capture: {seconds: 9}}\n"
        "zones: [{id: a, " CIRCLE "}, {id: b, " CIRCLE "}]");
    set("{id: b, owner: '', ring: 0, height: {}, margin: 0, dwell: 0, hold: 0, repeat: 60, warn: 0,"
        " priority: 0, kinds: [], ignore_kinds: [], armed: true, capture: false}",
        LASTING);
    ck_assert_str_eq(zone_text("b"), "{'id':'b'," SHOWN_CIRCLE "}");
    set("{id: c, follow: {entity: x, rotate: true}, armed: false, deny: [y], enabled: "
        "false, " CIRCLE ", capture: {seconds: 0, min: 2, by: [red], kinds: [k], lasting: true}}",
        TRANSIENT);
    assert_loads_the_same();
    ck_assert_ptr_null(strstr(export_with((struct export_options){0}), "max_speed"));
    reload("max_speed: 0\nzones: []");
    assert_loads_the_same();
}
END_TEST

START_TEST(transient_edits_can_be_left_out)
{
    set("{id: base, ring: 5}", LASTING);
    relate("blue", "green", RELATION_ENEMY, LASTING);
    const char *lasting = export_with((struct export_options){0});
    set("[{id: base, ring: 6}, {id: fob, " CIRCLE "}]", TRANSIENT);
    relate("blue", "green", RELATION_FRIENDLY, TRANSIENT);
    ck_assert_str_eq(export_with((struct export_options){.lasting_only = true}), lasting);
    ck_assert_str_ne(export_with((struct export_options){0}), lasting);
}
END_TEST

static bool is_blue(const void *context, struct text owner)
{
    (void)context;
    return text_is(owner, "blue");
}

static bool is_blue_s(const void *context, const struct zone *zone)
{
    return is_blue(context, text_of(zone->owner));
}

START_TEST(one_owner_s_export_names_no_other)
{
    reload("defaults: {owner: secret}\nzones: [{id: a, owner: blue, " CIRCLE "}, {id: b, " CIRCLE
           "}]");
    relate("Secret", "blue", RELATION_ENEMY, LASTING);
    const char *text =
        export_with((struct export_options){.shows_zone = is_blue_s, .shows_owner = is_blue});
    assert_has(text, "id: a");
    ck_assert_ptr_null(strstr(text, "ecret"));
}
END_TEST

START_TEST(a_snapshot_outlasts_edits_and_reloads)
{
    set("[{id: base, ring: 5}, {id: fob, " CIRCLE "}]", LASTING);
    relate("blue", "green", RELATION_ENEMY, TRANSIENT);
    const char *text = export_with((struct export_options){0});
    struct text version = world_zones_version(in_force(), "base", &fixture->arena);
    struct world_zones *snapshot = world_zones_snapshot(in_force());
    ck_assert_uint_eq(world_zones_digest(snapshot), world_zones_digest(in_force()));
    edits_reset(fixture->engine, "w", true, LASTING);
    reload("zones: []");
    struct buffer later = {0};
    ck_assert(
        world_zones_export(snapshot, &(struct export_options){0}, &later, &fixture->problems));
    ck_assert_str_eq(buffer_string(&later), text);
    ck_assert(text_equal(world_zones_version(snapshot, "base", &fixture->arena), version));
    buffer_free(&later);
    world_zones_snapshot_free(snapshot);
}
END_TEST

TEST_CASE(export)
{
    tcase_add_checked_fixture(tests, fixture_set_up, fixture_tear_down);
    tcase_add_loop_test(tests, any_names_load, 0, 4);
    tcase_add_test(tests, every_field_and_default_loads);
    tcase_add_test(tests, transient_edits_can_be_left_out);
    tcase_add_test(tests, a_snapshot_outlasts_edits_and_reloads);
    tcase_add_test(tests, one_owner_s_export_names_no_other);
}
