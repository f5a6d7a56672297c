/* Edits and named values moving from one engine to another. */
#include "lib/base/file.h"
#include "lib/codec/pack.h"
#include "lib/codec/unpack.h"
#include "lib/engine/edits/edit_export.h"
#include "lib/engine/edits/named_values.h"
#include "tests/edits/fixture.h"

static struct text export_of(const struct engine *engine)
{
    struct buffer bytes = {0};
    engine_export_edits(engine, "w", &bytes);
    struct text kept = arena_copy(&fixture->arena, buffer_text(&bytes));
    buffer_free(&bytes);
    return kept;
}

static void import(struct text exported)
{
    ck_assert_int_eq(engine_import_edits(fixture->engine, "w", exported, fixture->now),
                     EXPORTED_SOUND);
}

static void set_value(const char *kind, const char *name, const char *yaml)
{
    struct value value = yaml ? parse(yaml) : (struct value){0};
    ck_assert_int_eq(named_value_set(fixture->engine, "w", kind, name, &value, LASTING), ENGINE_OK);
}

static void make_edits(void)
{
    send_batch("one");
    set("[{id: a, " CIRCLE "}, {id: b, " CIRCLE "}]", WITH(.by = "ann"));
    wait_seconds(5);
    set("{id: base, owner: red}", TRANSIENT);
    set("{id: fob, " CIRCLE "}", FOR_RUN("two"));
    relate("red", "green", RELATION_ENEMY, LASTING);
    set_value("token", "t", "{owners: [red]}");
    set_value("token", "u", "{owners: [blue]}");
}

START_TEST(an_import_exports_the_same_bytes_and_goes_on_alike)
{
    make_edits();
    struct text exported = export_of(fixture->engine);
    struct fixture *first = fixture;
    fixture = fixture_new(BASE_WITH(""));
    set("[{id: b, " CIRCLE "}, {id: own, " CIRCLE "}, {id: a, " CIRCLE "}]", LASTING);
    set_value("token", "u", "x");
    set_value("webhook", "gone", "x");
    import(exported);
    ck_assert(text_equal(export_of(fixture->engine), exported));
    ck_assert_uint_eq(edits_bytes_by(fixture->engine, "ann"), edits_bytes_by(first->engine, "ann"));
    wait_seconds(_i ? 11 : 9);
    send_batch("two");
    ck_assert_str_eq(field_text("base", "owner"), _i ? "'blue'" : "'red'");
    ck_assert_str_ne(zone_text("fob"), "none");
    fixture_free(first);
}
END_TEST

START_TEST(an_edit_made_at_an_idle_engine_belongs_to_the_live_run)
{
    send_batch("one");
    struct fixture *live = fixture;
    struct text start = export_of(live->engine);
    fixture = fixture_new(BASE_WITH(""));
    set_value("token", "t", "x");
    import(start);
    set("{id: base, ring: 5}", TRANSIENT);
    struct fixture *idle = fixture;
    struct text edited = export_of(idle->engine);
    fixture = live;
    import(edited);
    ck_assert_str_eq(take_events(), "{'action':'sync'}");
    ck_assert_str_eq(edits_text("base"), "{'transient':{'ring':5}}");
    fixture_free(idle);
}
END_TEST

static void note_value(void *heard, const struct named_value *named)
{
    buffer_format(heard, "%s/%s=%s ", named->world, named->name,
                  named->value ? show(*named->value) : "gone");
}

START_TEST(named_values_outlast_resets_and_tell_their_listener)
{
    struct buffer heard = {0};
    named_values_listen(fixture->engine, "token", note_value, &heard);
    set_value("token", "a", "1");
    struct text with_a = export_of(fixture->engine);
    ck_assert(exported_edits_any(with_a));
    set_value("token", "a", "1");
    set_value("token", "b", "2");
    set_value("webhook", "a", "3");
    set_value("token", "a", NULL);
    edits_reset(fixture->engine, "w", true, LASTING);
    ck_assert_uint_eq(named_value_count(fixture->engine, "w", "token"), 1);
    ck_assert_str_eq(show(*named_value_find(fixture->engine, "w", "webhook", "a")), "'3'");
    engine_free(engine_copy_edits(fixture->engine, "w", 0));
    import(with_a);
    named_values_visit(fixture->engine, NULL, "token", note_value, &heard);
    ck_assert_str_eq(buffer_string(&heard), "w/a='1' w/b='2' w/a=gone w/b=gone w/a='1' w/a='1' ");
    ck_assert_str_eq(take_events(), "");
    buffer_free(&heard);
}
END_TEST

START_TEST(a_newer_format_is_told_from_damage)
{
    make_edits();
    struct text exported = export_of(fixture->engine);
    char *bytes = (char *)arena_copy(&fixture->arena, exported).data;
    for (size_t size = 0; size < exported.size; size++)
        ck_assert_int_eq(exported_edits_check((struct text){bytes, size}), EXPORTED_DAMAGED);
    bytes[0] = 3;
    struct text newer = {bytes, exported.size};
    ck_assert_int_eq(engine_import_edits(fixture->engine, "w", newer, 0), EXPORTED_NEWER);
    ck_assert(exported_edits_any(newer));
    ck_assert(text_equal(export_of(fixture->engine), exported));
}
END_TEST

START_TEST(stored_fields_that_are_not_valid_cost_only_themselves)
{
    struct buffer bytes = {0};
    struct value body = parse("{run: '', previous_run: '', later: 1, edits: [{zone: base, later: 1,"
                              " lasting: {owner: red, ring: -1, polygon: [[0, 0]]}}]}");
    buffer_append_text(&bytes, TEXT("\2"));
    pack_value(&bytes, &body);
    import(buffer_text(&bytes));
    buffer_free(&bytes);
    set("{id: base, hold: 1}", LASTING);
    ck_assert_str_eq(zone_text("base"), "{'id':'base','owner':'red'," SHOWN_CIRCLE ",'hold':1}");
    assert_has(edits_text("base"), "'ring':'-1'");
}
END_TEST

START_TEST(the_released_format_is_read)
{
    struct buffer bytes = {0}, zones = {0};
    struct value entry;
    ck_assert(file_read("tests/released/0.1.0/bucket-entry.msgpack", 1 << 20, &bytes,
                        &fixture->problems));
    ck_assert(file_read("tests/released/0.1.0/zones.json", 1 << 20, &zones, &fixture->problems));
    reload(buffer_string(&zones));
    ck_assert(
        !unpack_value(&(struct text){bytes.data, bytes.size}, SIZE_MAX, &fixture->arena, &entry));
    const struct value *edits = value_find(&entry, "edits");
    ck_assert_int_eq(edits->data[0], 1);
    import((struct text){edits->data, edits->count});
    ck_assert_str_eq(field_text("A", "allow"), "['guest','76561198000000001']");
    ck_assert_str_eq(field_text("added", "height"), "{'min':-5,'max':80}");
    ck_assert_str_eq(edits_text("layered"),
                     "{'lasting':{'ring':7},'transient':{'owner':'red','ring':9}}");
    ck_assert_str_eq(edits_text("deleted"), "{'lasting':{'hides_file':true}}");
    ck_assert_str_eq(edits_text("hidden"), "{'transient':{'hides_file':true}}");
    ck_assert_str_eq(show(world_zones_relation_edits(in_force(), &fixture->arena)),
                     "[{'owner':'blue','faction':'green','lasting':'enemy','transient':'friendly'},"
                     "{'owner':'*','faction':'zombie','lasting':'enemy'}]");
    buffer_free(&bytes);
    buffer_free(&zones);
}
END_TEST

START_TEST(damaged_bytes_are_refused_whole_or_do_no_harm)
{
    make_edits();
    struct text exported = export_of(fixture->engine);
    uint64_t seed = 1;
    size_t refused = 0;
    for (int i = 0; i < 2000; i++) {
        char *damaged = (char *)arena_copy(&fixture->arena, exported).data;
        damaged[random_below(&seed, exported.size)] = (char)random_bits(&seed);
        struct text before = export_of(fixture->engine);
        if (engine_import_edits(fixture->engine, "w", (struct text){damaged, exported.size},
                                fixture->now) == EXPORTED_SOUND)
            continue;
        refused++;
        if (!text_equal(before, export_of(fixture->engine)))
            ck_abort_msg("round %d was refused, but changed the world", i);
    }
    ck_assert_uint_gt(refused, 300);
}
END_TEST

TEST_CASE(moving)
{
    tcase_add_checked_fixture(tests, fixture_set_up, fixture_tear_down);
    tcase_add_loop_test(tests, an_import_exports_the_same_bytes_and_goes_on_alike, 0, 2);
    tcase_add_test(tests, an_edit_made_at_an_idle_engine_belongs_to_the_live_run);
    tcase_add_test(tests, named_values_outlast_resets_and_tell_their_listener);
    tcase_add_test(tests, a_newer_format_is_told_from_damage);
    tcase_add_test(tests, stored_fields_that_are_not_valid_cost_only_themselves);
    tcase_add_test(tests, the_released_format_is_read);
    tcase_add_test(tests, damaged_bytes_are_refused_whole_or_do_no_harm);
}
