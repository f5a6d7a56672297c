#include "lib/config/lint_geometry.h"
#include "tests/config/fixture.h"

#define BOTH "zone \"a\": it overlaps \"b\" on line 4\nzone \"b\": it overlaps \"a\""
#define MIDDLE "circle: {center: [50, 50], radius: 15}"
#define RED "owner: red, "
#define BLUE "owner: blue, "

/* Zone a is blue's square from 0 to 100, with these fields. */
static const struct {
    const char *a, *b, *expected;
} pairs[] = {
    {"ring: 0", RED CIRCLE, BOTH},
    {"ring: 0", BLUE CIRCLE, ""},
    {"ring: 0", CIRCLE, ""},
    {"ring: 0", RED "priority: 1, armed: false, " CIRCLE, ""},
    {"ring: 0", RED "priority: 1, " CIRCLE, "zone \"b\": it overlaps \"a\""},
    {"armed: false", RED CIRCLE, "zone \"b\": it overlaps \"a\""},
    {"ring: 0", "armed: false, " MIDDLE, "zone \"b\": it is not armed but shields nobody"},
    {"priority: 2", "armed: false, priority: 2, " MIDDLE, "a priority above 2"},
    {"priority: -1", "armed: false, " MIDDLE, ""},
    {"armed: false", "armed: false, " MIDDLE, ""},
    {"armed: false", MIDDLE, ""},
    {"height: {max: 50}", "armed: false, height: {min: 60}, " MIDDLE, ""},
    {"ring: 90", "armed: false, circle: {center: [120, 50], radius: 5}", ""},
    {"follow: x", "armed: false, follow: x, " MIDDLE, "shields nobody"},
    {"follow: x", "armed: false, follow: y, " MIDDLE, ""},
    {"ring: 0", RED "follow: x, " CIRCLE, ""},
    {"follow: x", BLUE "follow: y, " SQUARE, ""},
    {"enabled: false", RED CIRCLE, ""},
    {"height: {max: 50}", RED "height: {min: 60}, " CIRCLE, ""},
    {"height: {max: 50}", RED "height: {min: 40}, " CIRCLE, BOTH},
    {"ring: 50", RED "circle: {center: [154, 50], radius: 5}", "zone \"a\": its band reaches"},
    {"ring: 50", RED "circle: {center: [156, 50], radius: 5}", ""},
    {"ring: 50", RED "rectangle: {center: [140, 140], size: [10, 10]}", "its band reaches"},
    {"ring: 50", RED "rectangle: {center: [141, 141], size: [10, 10]}", ""},
    {"ring: 0", RED "polygon: [[100, 0], [200, 0], [200, 200], [0, 100], [100, 100]]", ""},
    {"ring: 0", RED "rectangle: {center: [50, 50], size: [300, 2]}", BOTH},
    {"ring: 0", RED "polygon: [[40, 40], [60, 40], [60, 60], [50, 70], [40, 60]]", BOTH},
    {"ring: 0", RED "ellipse: {center: [0, 0], radii: [900, 800]}", BOTH},
    {"holes: [[[10, 10], [90, 10], [10, 90]]]", RED "polygon: [[10, 10], [90, 10], [10, 90]]", ""},
    {"hold: 1", BLUE "polygon: [[100, 100], [100, 0], [0, 0], [0, 100]]", "duplicate of \"a\""},
    {"hold: 1", RED SQUARE, "duplicate\n" BOTH},
    {"kinds: [heli]", BLUE SQUARE, ""},
    {"ring: 0", "polygon: [[500, 500], [600, 500], [6000, 600], [500, 600]]", "(6000, 600) is far"},
    {"ring: 0", "polygon: [[-500, 500], [600, 500], [600, 600], [500, 600]]", "(-500, 500) is far"},
    {"ring: 0", "polygon: [[0, 0], [9000, 0], [9000, 5], [0, 5]]", ""},
};

START_TEST(pairs_of_zones_are_checked)
{
    char source[400];
    snprintf(source, sizeof source, AT_WAR "zones:\n- {id: a, " BLUE SQUARE ", %s}\n- {id: b, %s}",
             pairs[_i].a, pairs[_i].b);
    struct zone_file *file = fixture_parse(source);
    struct problems problems = {.file = "z"};
    lint_geometry(file, kernel_find(NULL), &problems);
    fixture_expect(&problems, pairs[_i].expected);
    zone_file_free(file);
}
END_TEST

static const struct {
    const char *factions;
    int owners;
    size_t warnings;
} piles[] = {
    {"'*': {others: enemy}", 1, 0},           {"'*': {others: enemy}", 2, 10000},
    {"'*': {others: enemy}", 10000, 10000},   {"'*': {enemies: [outlaw]}", 10000, 0},
    {"'*': {enemies: [f9999]}", 10000, 9999},
};

START_TEST(a_pile_is_checked_to_its_end)
{
    struct buffer source = {0};
    buffer_format(&source, "factions: {%s}\nzones:\n", piles[_i].factions);
    for (int i = 0; i < 10000; i++)
        buffer_format(&source, "- {id: %d, owner: f%d, circle: {center: [0, 0], radius: %d}}\n", i,
                      i % piles[_i].owners, i + 1);
    struct zone_file *file = fixture_parse(buffer_string(&source));
    struct problems problems = {0};
    lint_geometry(file, kernel_find(NULL), &problems);
    ck_assert_uint_eq(problems.warnings, piles[_i].warnings);
    problems_free(&problems);
    zone_file_free(file);
    buffer_free(&source);
}
END_TEST

TEST_CASE(lint)
{
    ADD_TABLE_TEST(tests, pairs_of_zones_are_checked, pairs);
    ADD_TABLE_TEST(tests, a_pile_is_checked_to_its_end, piles);
}
