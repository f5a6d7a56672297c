#include <math.h>

#include "tests/config/fixture.h"

#define ZONE(fields) "zones:\n- {id: a, " fields "}"

struct example {
    const char *source, *expected;
};

static const struct example errors[] = {
    {"", "z:1:1: the file is empty"},
    {"# only a comment\n---\n", "the file is empty"},
    {"up: z\n", "z:1:1: the file has no zones"},
    {"zones:\n", "the file has no zones"},
    {"[]", "the file has no zones"},
    {"zones: {id: a}", "zones must be a list"},
    {"zones: [{id: a, circle: {center: [0,", "cut short"},
    {"zones:\n- id: a\n  " CIRCLE "\n  ring:", "z:4:8: zone \"a\": ring has no value"},
    {"zones:\n\t- id: a", "not tabs"},
    {"factions:\n  *: {others: enemy}\nzones: []", "write \"*\" in quotes"},
    {"zones: []\n# caf\xe9 \n", "z:2:7: invalid trailing UTF-8 octet; save the file as UTF-8"},
    {"up:\xc2\xa0y\nzones: []", "no-break space"},
    {"zones: []\n\xc2\xa0up: y", "no-break space"},
    {"```yaml\nzones: []\n```", "remove the ```"},
    {"// mine\n{\n\"zones\": []}", "a comment starts with #"},
    {"a: {center:[0,0], radius: 5}", "put a space after the colon"},
    {"zones: []\n---\nzones: []", "z:2:1: a second document"},
    {"zones: &a [*a]", "names no finished anchor"},
    {"zones: [[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]", "z:1:23: nested deeper"},
    {"a: &a [[[[[[[[[]]]]]]]]]\nb: [[[[[[[[*a]]]]]]]]", "z:2:12: nested deeper"},
    {"up: x\nzones: []", "up must be y or z, not \"x\""},
    {"zones: [7]", "a zone must be a map"},
    {"zones: [{" CIRCLE "}]", "a zone has no id"},
    {ZONE("rign: 5, " CIRCLE),
     "z:2:11: zone \"a\": unknown key \"rign\" in a zone; did you mean \"ring\"?"},
    {ZONE("ring: 5, Ring: 6, " CIRCLE), "z:2:20: zone \"a\": repeated key \"ring\""},
    {ZONE("ring: 1,5, " CIRCLE), "with a decimal point"},
    {ZONE("ring: '1,5', " CIRCLE), "with a decimal point"},
    {ZONE("ring: 12m, margin: .nan, dwell: 0x10, hold: 1e999, " CIRCLE),
     "z:2:17: zone \"a\": ring must be a finite number, not \"12m\"\nmargin\ndwell\nhold"},
    {ZONE("hold: -1, " CIRCLE), "hold must not be negative"},
    {ZONE("height: {min: 2, max: 1}, " CIRCLE), "min 2 above max 1"},
    {ZONE("kinds: heli plane, " CIRCLE), "kinds must be a list"},
    {ZONE("enabled: maybe, " CIRCLE), "true or false"},
    {ZONE("owner: '*', " CIRCLE), "cannot own"},
    {ZONE("meta: {a: [1], a: 2, b: x, y}, " CIRCLE), "flat\nrepeated key\n\"y\" has no value"},
    {ZONE("name: \"a\\0b\", " CIRCLE), "no zero byte"},
    {ZONE("ring: 1"), "no shape"},
    {ZONE(SQUARE ", " CIRCLE), "both polygon and circle"},
    {ZONE(CIRCLE ", holes: [[[0, 0], [1, 0], [0, 1]]]"), "only a polygon"},
    {ZONE("circle: {centre: [0, 0], radius: 0}"), "did you mean \"center\"\nno center\nno area"},
    {ZONE("rectangle: {center: [0, 0], size: [4, 0]}"), "no area"},
    {ZONE("ellipse: {center: [0, 0], radii: [4, 5, 1]}"), "radii must be two numbers"},
    {ZONE("circle: {center: [0, 1000000001], radius: 1}"), "a coordinate must be from"},
    {ZONE("polygon: [[0, 0], [9,5, 0], [0, 9]]"), "z:2:29: zone \"a\": pairs and triples"},
    {ZONE(SQUARE ", holes: [[[1, 0, 1], [2, 0, 1], [1, 0, 2]]]"), "pairs and triples"},
    {ZONE("polygon: [[0, 0], [1, 1], [0, 0]]"), "at least 3 different points"},
    {ZONE("polygon: [[0, 0], [0.1, 0.2], [0.3, 0.6]]"), "one line"},
    {ZONE("polygon: [[0, 0, 7], [9, 0, 7], [0, 9, 7]]"), "is `up` the game's vertical axis"},
    {ZONE("polygon: [[0, 0], [10, 10], [10, 0], [0, 10]]"),
     "z:2:21: zone \"a\": the outline crosses itself at (5, 5); to mend it, run `picket shape "
     "repair z a`"},
    {"zones: [{id: it's; x, polygon: [[0, 0], [2, 2], [2, 0], [0, 2]]}]", "z 'it'\\''s; x'`"},
    {ZONE(SQUARE ", holes: [[[90, 50], [110, 50], [90, 60]], [[200, 0], [210, 0], [200, 9]]]"),
     "hole 1 leaves the outline\nhole 2 leaves the outline"},
    {ZONE(SQUARE ", holes: [[[10, 10], [90, 10], [10, 90]], [[20, 20], [30, 20], [20, 30]]]"),
     "hole 2 overlaps hole 1 at (20, 20)"},
    {ZONE("ring: x, " CIRCLE) "\n- {id: a, " CIRCLE "}",
     "ring\nz:3:8: zone \"a\": repeated id; the first is on line 2"},
    {"defaults: {ring: -1, name: x}\n" ZONE(CIRCLE) "\n- {id: b, " CIRCLE "}",
     "unknown key \"name\" in defaults\nz:1:18: ring must not be negative"},
    {"factions: {a: {enemies: [b], friends: [b]}}\nzones: []", "z:1:40: faction \"b\" is in two"},
    {"factions: {a: {}, a: {}}\nzones: []", "repeated key \"a\" in factions"},
    {"factions: {a: {enemies: ['*'], others: foe}}\nzones: []", "others: enemy\nothers must be"},
    {"factions: {Öst: {}, '*': {others: enemy}}\n" ZONE("owner: öst, " CIRCLE),
     "z:3:18: zone \"a\": faction \"öst\" differs only in case from \"Öst\" on line 1"},
};

START_TEST(errors_name_cause_and_place)
{
    struct problems problems = {.file = "z"};
    ck_assert_ptr_null(zone_file_parse(text_of(errors[_i].source), &problems));
    fixture_expect(&problems, errors[_i].expected);
}
END_TEST

#define TWO_OWNERS ZONE("owner: blue, " CIRCLE) "\n- {id: b, owner: red, " CIRCLE "}"

static const struct example warnings[] = {
    {"zones: []", ""},
    {ZONE(CIRCLE), ""},
    {AT_WAR TWO_OWNERS, ""},
    {"factions: {'*': {others: enemy}}\n" TWO_OWNERS, ""},
    {"factions: {'*': {enemies: [red, blue]}}\n" TWO_OWNERS, ""},
    {"factions: {team1: {enemies: [team2, team10]}, US: {enemies: [UK]}}\nzones: []", ""},
    {ZONE("owner: blue, " CIRCLE), "z:2:18: warning: zone \"a\": owner \"blue\" has no possible"},
    {"factions: {'*': {enemies: [blue]}}\n" ZONE("owner: blue, " CIRCLE), "no possible enemy"},
    {"factions: {'*': {others: enemy}, blue: {others: neutral}}\n" ZONE("owner: blue, " CIRCLE),
     "no possible enemy"},
    {AT_WAR ZONE(CIRCLE), "warning: no zone has an owner"},
    {"factions: {'*': {enemies: [red]}}\n" ZONE(CIRCLE), ""},
    {AT_WAR ZONE("owner: bleu, " CIRCLE), "no possible enemy\ndid you mean \"blue\"?"},
    {"factions: {blue: {enemies: [red]}, red: {enemies: [x]}}\n" TWO_OWNERS,
     "z:1:29: warning: hostility is one way"},
    {"factions: {blue: {others: enemy}, red: {enemies: [x]}}\n" TWO_OWNERS,
     "\"blue\" raises no alarm in zones of \"red\""},
};

START_TEST(warnings_catch_silent_zones)
{
    struct problems problems = {.file = "z"};
    struct zone_file *file = zone_file_parse(text_of(warnings[_i].source), &problems);
    ck_assert_ptr_nonnull(file);
    fixture_expect(&problems, warnings[_i].expected);
    zone_file_free(file);
}
END_TEST

#define TRIANGLE "polygon: [[0, 0], [9, 0], [0, 9]]"
#define NAMED "name: \"\xf0\x9f\x9a\xa9/\", ring: 10, "

static const char *const spellings[] = {
    "\xef\xbb\xbfzones:\r\n- {id: a, " NAMED TRIANGLE "}\r\n",
    "UP: Y\nZones: [{ID: a, Enabled: YES, " NAMED "POLYGON: [['0', -0], [\"9.0\", 0], [0, 9e0]]}]",
    "{\n\t\"zones\":[\n\t\t{\"id\":\t\"a\",\"name\":\"\\ud83d\\udea9\\/\",\"owner\":null,\n"
    "\t\t\"ring\":10,\"polygon\":[[0,0],[9,0],[0,9]]}\n\t]\n}\n",
    ZONE(NAMED "polygon: [[0, 9], [9, 0], [9, 0], [0, 0], [0, 9]]"),
    ZONE(NAMED "polygon: [[0, 3, 0], [9, 4, 0], [0, 5, 9]]"),
    "up: z\n" ZONE(NAMED "polygon: [[0, 0, 3], [9, 0, 4], [0, 9, 5]]"),
    "defaults: &d {ring: 10, hold: 3}\n" ZONE("<<: *d, hold: 0, " NAMED TRIANGLE) "\n---\n",
    "defaults: {owner: x, kinds: heli, height: {min: 1}}\n" ZONE(
        "owner: '', kinds: [], height: {}, holes: [], " NAMED TRIANGLE),
};

START_TEST(spellings_mean_the_same)
{
    struct zone_file *clean = fixture_parse(ZONE(NAMED TRIANGLE));
    struct zone_file *other = fixture_parse(spellings[_i]);
    ck_assert(zone_equal(clean->zones[0], other->zones[0]));
    zone_file_free(clean);
    zone_file_free(other);
}
END_TEST

START_TEST(fields_and_defaults_are_read)
{
    struct zone_file *file = fixture_parse(
        "max_speed: 350\nfactions: {NO: {enemies: [007]}}\ndefaults: {ring: 150, owner: NO}\n"
        "zones:\n- {id: 007, " CIRCLE ", margin: 2, height: {max: 4}, meta: {010: 1.50}}\n"
        "- {id: 7, " SQUARE ", ring: 0, dwell: 1, hold: 2, allow: [01, 01, 2], enabled: false}");
    ck_assert(file->max_speed == 350 && file->timeout == 60 && file->context.up == UP_Y);
    const struct zone *a = map_find(&file->by_id, TEXT("007")), *b = file->zones[1];
    ck_assert_str_eq(a->owner, "NO");
    ck_assert_str_eq(a->meta[0].key, "010");
    ck_assert_str_eq(a->meta[0].value, "1.50");
    ck_assert(a->enabled && a->height_min == -INFINITY && a->height_max == 4);
    ck_assert(zone_reach(a).max.x >= 157 && zone_reach(a).max.x < 157.01);
    ck_assert(!b->enabled && b->ring == 0 && b->dwell == 1 && b->hold == 2 && b->order == 1);
    ck_assert(b->allow.count == 2 && map_find(&b->allow.lookup, TEXT("01")));
    ck_assert(file->named.count == 2 && map_find(&file->named, TEXT("007")));
    zone_file_free(file);
}
END_TEST

static void append_zones(struct buffer *source, int count)
{
    buffer_format(source, "zones:\n");
    for (int i = 0; i < count; i++)
        buffer_format(source, "- {id: %d, " CIRCLE "}\n", i);
}

static void append_points(struct buffer *source, int count)
{
    buffer_format(source, "zones: [{id: a, polygon: [[0, -1e6]");
    for (int i = 1; i < count; i++)
        buffer_format(source, ", [%d, %d]", i, i % 2);
    buffer_format(source, ", [0, -1e6]]}]");
}

static void append_id(struct buffer *source, int bytes)
{
    buffer_format(source, "zones: [{id: %0*d, " CIRCLE "}]", bytes, 1);
}

static void append_padding(struct buffer *source, int bytes)
{
    buffer_format(source, "%-*s", bytes, "zones: [] #");
}

static const struct {
    void (*append)(struct buffer *source, int size);
    int limit;
} limits[] = {
    {append_zones, ZONE_FILE_ZONES_MAX},
    {append_points, ZONE_POINTS_MAX},
    {append_id, TEXT_NAME_MAX},
    {append_padding, ZONE_FILE_BYTES_MAX},
};

START_TEST(limits_hold_exactly)
{
    struct buffer source = {0};
    limits[_i].append(&source, limits[_i].limit + 1);
    struct problems problems = {.file = "z"};
    ck_assert_ptr_null(zone_file_parse(buffer_text(&source), &problems));
    fixture_expect(&problems, "over the limit");
    buffer_free(&source);
    limits[_i].append(&source, limits[_i].limit);
    zone_file_free(fixture_parse(buffer_string(&source)));
    buffer_free(&source);
}
END_TEST

START_TEST(aliases_cannot_expand_without_bound)
{
    struct buffer source = {0};
    buffer_format(&source, "zones: [&a0 x");
    for (int i = 0; i < 14; i++)
        buffer_format(&source, ", &a%d [*a%d, *a%d, *a%d, *a%d]", i + 1, i, i, i, i);
    buffer_format(&source, "]");
    struct problems problems = {.file = "z"};
    ck_assert_ptr_null(zone_file_parse(buffer_text(&source), &problems));
    fixture_expect(&problems, "aliases expand past the limit");
    buffer_free(&source);
}
END_TEST

/* Under the sanitizers, this also shows that no damage crashes or leaks. */
START_TEST(damaged_files_load_or_say_why_not)
{
    static const char clean[] = AT_WAR "defaults: &d {ring: 1, kinds: [k]}\n" ZONE(
        "<<: *d, meta: {a: b}, " SQUARE
        ", holes: [[[1, 1], [9, 1], [1, 9]]]") "\n- id: b\n  owner: red\n  height: {min: 1}\n"
                                               "  ellipse: {center: [1, 2], radii: [3, 4]}";
    static const char bytes[] = "[]{},:-*&~'\" \n\t0e.\xff";
    uint64_t seed = 1;
    for (int trial = 0; trial < 3000; trial++) {
        char source[sizeof clean];
        memcpy(source, clean, sizeof clean);
        source[random_below(&seed, sizeof clean)] = bytes[random_below(&seed, sizeof bytes)];
        size_t size = trial % 4 ? sizeof clean - 1 : random_below(&seed, sizeof clean);
        struct problems problems = {.file = "z"};
        struct zone_file *file = zone_file_parse((struct text){source, size}, &problems);
        const char *error = problems_first_error(&problems);
        if (file ? *error : strncmp(error, "z:", 2) != 0 || error[2] == ' ')
            ck_abort_msg("trial %d: `%s`", trial, error);
        zone_file_free(file);
        problems_free(&problems);
    }
}
END_TEST

TEST_CASE(zone_file)
{
    ADD_TABLE_TEST(tests, errors_name_cause_and_place, errors);
    ADD_TABLE_TEST(tests, warnings_catch_silent_zones, warnings);
    ADD_TABLE_TEST(tests, spellings_mean_the_same, spellings);
    tcase_add_test(tests, fields_and_defaults_are_read);
    ADD_TABLE_TEST(tests, limits_hold_exactly, limits);
    tcase_add_test(tests, aliases_cannot_expand_without_bound);
    tcase_add_test(tests, damaged_files_load_or_say_why_not);
}
