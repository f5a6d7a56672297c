#include <math.h>

#include "lib/config/zone_shape.h"
#include "lib/config/zone_write.h"
#include "tests/config/fixture.h"

/* Builds a circle with one field set to a request's typed value. */
static struct zone *build_with(enum zone_field field, struct value value, struct problems *problems)
{
    struct zone_file *file = fixture_parse("zones: [{id: a, " CIRCLE "}]");
    struct arena arena = {0};
    struct value tree = zone_to_value(file->zones[0], &arena);
    struct zone_fields draft;
    ck_assert(zone_fields_read(&draft, &tree, problems));
    draft.fields[field] = &value;
    struct zone *zone = zone_build(&draft, &file->context, problems);
    arena_free(&arena);
    zone_file_free(file);
    return zone;
}

static const struct {
    enum zone_field field;
    struct value value;
    const char *expected;
} bad_values[] = {
    {ZONE_ID, {.type = VALUE_REAL, .real = 1.5}, "id must be text"},
    {ZONE_ID, {.type = VALUE_TEXT, .count = 1, .data = "\xff"}, "id must be UTF-8"},
    {ZONE_OWNER, {.type = VALUE_BYTES, .count = 1, .data = "a"}, "owner must be text"},
    {ZONE_RING, {.type = VALUE_REAL, .real = NAN}, "zone \"a\": ring must be a finite number"},
    {ZONE_RING, {.type = VALUE_BOOL}, "ring must be a finite number"},
    {ZONE_HOLD, {.type = VALUE_NEGATIVE, .negative = -1}, "hold must not be negative"},
    {ZONE_ENABLED, {.type = VALUE_UNSIGNED, .natural = 2}, "true or false"},
    {ZONE_CIRCLE, {.type = VALUE_NIL}, "no shape"},
    {ZONE_CIRCLE, {.type = VALUE_BYTES, .count = 1, .data = "a"}, "circle must be a map"},
};

START_TEST(bad_typed_values_are_refused)
{
    struct problems problems = {0};
    ck_assert_ptr_null(build_with(bad_values[_i].field, bad_values[_i].value, &problems));
    fixture_expect(&problems, bad_values[_i].expected);
}
END_TEST

START_TEST(integers_become_their_digits)
{
    struct problems problems = {0};
    struct zone *zone = build_with(ZONE_ID, value_of_natural(76561198000000001), &problems);
    ck_assert_str_eq(zone->id, "76561198000000001");
    zone_free(zone);
    struct value pair[] = {value_of_natural(1), value_of_real(0.5)};
    zone = build_with(ZONE_META, (struct value){.type = VALUE_MAP, .count = 1, .items = pair},
                      &problems);
    ck_assert_str_eq(zone->meta[0].key, "1");
    ck_assert_str_eq(zone->meta[0].value, "0.5");
    zone_free(zone);
}
END_TEST

static void assert_reads_back(const struct zone_context *context, struct zone *const *zones,
                              size_t count)
{
    struct buffer out = {0};
    zone_write_file(&out, context, zones, count);
    ck_assert_ptr_null(strchr(buffer_string(&out), '\x1b'));
    struct zone_file *copy = fixture_parse(buffer_string(&out));
    ck_assert(copy->zone_count == count && copy->context.up == context->up);
    for (size_t i = 0; i < count; i++)
        ck_assert_msg(zone_equal(zones[i], copy->zones[i]), "%s", buffer_string(&out));
    zone_file_free(copy);
    buffer_free(&out);
}

static const char *const awkward_ids[] = {
    "null", "~",    "007",  " a ",   "a: b",     "a #b",     "[a]",          "*",
    "<<",   "a\nb", "\"\\", "\x1b[", "\xc2\x85", "\xc3\xa9", "\xef\xbf\xbf", "\xe2\x80\xa8",
};

START_TEST(any_text_reads_back)
{
    struct problems problems = {0};
    struct zone *zone = build_with(ZONE_ID, value_of_text(text_of(awkward_ids[_i])), &problems);
    assert_reads_back(&(struct zone_context){.up = UP_Z}, &zone, 1);
    zone_free(zone);
}
END_TEST

START_TEST(the_sample_reads_back)
{
    struct problems problems = {0};
    struct zone_file *file = zone_file_read("conf/zones.yaml", &problems);
    fixture_expect(&problems, "");
    assert_reads_back(&file->context, file->zones, file->zone_count);
    assert_reads_back(&(struct zone_context){0}, NULL, 0);
    zone_file_free(file);
}
END_TEST

static const char *const changes[] = {
    "name: x",
    "owner: x",
    "ring: 1",
    "margin: 1",
    "dwell: 1",
    "hold: 1",
    "height: {min: 0}",
    "height: {max: 0}",
    "kinds: x",
    "allow: x",
    "meta: {a: b}",
    "holes: [[[1, 1], [2, 1], [1, 2]]]",
    "enabled: no",
    "repeat: 0",
    "warn: 1",
    "priority: -1",
    "ignore_kinds: x",
    "deny: x",
    "armed: no",
    "follow: x",
    "follow: {entity: x, rotate: yes}",
    "capture: {seconds: 0, min: 2, by: x, kinds: y, lasting: yes}",
};

START_TEST(every_field_tells_zones_apart)
{
    char source[200];
    snprintf(source, sizeof source, "zones: [{id: a, " SQUARE ", %s}]", changes[_i]);
    struct zone_file *a = fixture_parse("zones: [{id: a, " SQUARE "}]"), *b = fixture_parse(source);
    ck_assert(!zone_equal(a->zones[0], b->zones[0]) && !zone_equal(b->zones[0], a->zones[0]));
    ck_assert(a->digest != b->digest);
    assert_reads_back(&(struct zone_context){0}, b->zones, 1);
    zone_file_free(a);
    zone_file_free(b);
}
END_TEST

START_TEST(a_crossed_outline_can_be_read_unchecked)
{
    struct problems problems = {0};
    struct unchecked_file file;
    struct zone_fields given;
    size_t count = 0;
    ck_assert(unchecked_file_read(&file, "tests/config/crossed.yaml", &problems));
    ck_assert(zone_fields_read(&given, &file.zones->items[file.zones->count - 1], &problems));
    struct ring *rings = zone_shape_rings(&given, file.context.up, &file.arena, &count, &problems);
    ck_assert(count == 1 && rings[0].count == 4 && rings[0].points[1].y == 10);
    struct buffer out = {0};
    given.fields[ZONE_POLYGON] = NULL;
    zone_write_fields(&out, &given);
    ck_assert_str_eq(buffer_string(&out), "  - id: bow\n    hold: 2.50\n");
    buffer_free(&out);
    unchecked_file_free(&file);
}
END_TEST

START_TEST(relations_follow_their_order_and_take_edits)
{
    struct zone_file *file =
        fixture_parse("factions: {a: {friends: [b], others: Enemy},\n"
                      "  '*': {enemies: [a, b], neutrals: [c], others: friend}}\nzones: []");
    const struct factions *factions = file->factions;
    ck_assert(factions_relation(factions, TEXT("a"), TEXT("b")) == RELATION_FRIENDLY);
    ck_assert(factions_relation(factions, TEXT("a"), TEXT("a")) == RELATION_FRIENDLY);
    ck_assert(factions_relation(factions, TEXT("a"), TEXT("c")) == RELATION_NEUTRAL);
    ck_assert(factions_relation(factions, TEXT("a"), TEXT("d")) == RELATION_ENEMY);
    ck_assert(factions_relation(factions, TEXT("c"), TEXT("d")) == RELATION_FRIENDLY);

    struct relation_edit edits[] = {{TEXT("a"), TEXT("b"), RELATION_ENEMY},
                                    {TEXT("d"), TEXT("a"), RELATION_NEUTRAL}};
    struct arena arena = {0};
    struct factions *edited = factions_new();
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        factions_set(edited, edits[i]);
    struct value document = value_new_map(&arena);
    value_put(&document, "factions",
              relations_to_value((struct relations){factions, edited}, &arena));
    struct buffer out = {0};
    zone_write_document(&out, &document);
    ck_assert_str_eq(buffer_string(&out),
                     "factions:\n  a: {enemies: [b], others: enemy}\n"
                     "  \"*\": {enemies: [a, b], neutrals: [c], others: friendly}\n"
                     "  d: {neutrals: [a]}\n");
    factions_free(edited);
    buffer_free(&out);
    arena_free(&arena);
    zone_file_free(file);
}
END_TEST

TEST_CASE(zone)
{
    ADD_TABLE_TEST(tests, bad_typed_values_are_refused, bad_values);
    tcase_add_test(tests, integers_become_their_digits);
    ADD_TABLE_TEST(tests, any_text_reads_back, awkward_ids);
    tcase_add_test(tests, the_sample_reads_back);
    ADD_TABLE_TEST(tests, every_field_tells_zones_apart, changes);
    tcase_add_test(tests, a_crossed_outline_can_be_read_unchecked);
    tcase_add_test(tests, relations_follow_their_order_and_take_edits);
}
