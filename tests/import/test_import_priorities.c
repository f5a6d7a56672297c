/* No safe zone or priority silences a private zone unless the game would let intruders in. */
#include "tests/import/imported.h"
#include "tests/support/suite.h"

#define REGION(name, low, high, rest)                                                              \
    " " name ": {type: cuboid, min: {x: " #low ", y: 0, z: " #low "}, max: {x: " #high             \
    ", y: 9, z: " #high "}, " rest "}\n"
#define REGIONS(a, b) "regions:\n" a b
#define SAFE "flags: {pvp: deny}"
#define CLOSED "flags: {entry: deny}"
#define CLAIM "owners: {players: [ann]}"
#define AREA(owner, low, high, rest)                                                               \
    "{\"owner\":\"" owner "\",\"pos1\":{\"x\":" #low ",\"y\":0,\"z\":" #low                        \
    "},\"pos2\":{\"x\":" #high ",\"y\":9,\"z\":" #high "}" rest "}"

static const struct {
    const char *source;
    int32_t priorities[2];
    size_t warnings; /* a safe zone has one in any case */
} pairs[] = {
    {REGIONS(REGION("a", 0, 99, SAFE), REGION("b", 30, 39, CLOSED)), {1, 1}, 2},
    {REGIONS(REGION("a", 0, 99, SAFE ", priority: 7"), REGION("b", 30, 39, CLOSED)), {8, 8}, 2},
    {REGIONS(REGION("a", 0, 99, CLAIM ", priority: 7"), REGION("b", 30, 39, CLOSED)), {7, 7}, 1},
    {REGIONS(REGION("a", 0, 99, SAFE), REGION("b", 30, 39, CLAIM)), {1, 1}, 2},
    {REGIONS(REGION("a", 0, 99, SAFE), REGION("b", 90, 120, CLOSED)), {0, 0}, 1},
    {REGIONS(REGION("a", 30, 39, SAFE), REGION("b", 0, 99, CLOSED)), {0, 0}, 1},
    /* Only a warning can help these. */
    {REGIONS(REGION("a", 0, 99, SAFE), REGION("b", 90, 120, CLAIM)), {1, 0}, 2},
    {REGIONS(REGION("a", 30, 39, "priority: 7"), REGION("b", 0, 99, CLOSED)), {7, 0}, 1},
    /* These are meant to shield, or do not meet. */
    {REGIONS(REGION("a", 30, 39, SAFE), REGION("b", 0, 99, CLAIM)), {1, 0}, 1},
    {REGIONS(REGION("a", 30, 39, "flags: {entry: allow}, priority: 7"), REGION("b", 0, 99, CLOSED)),
     {7, 0},
     0},
    {REGIONS(REGION("a", 0, 99, SAFE), REGION("b", 100, 120, CLOSED)), {1, 0}, 1},
    /* The order survives beyond a zone file's range. */
    {REGIONS(REGION("a", 0, 9, "priority: 2147483647"), REGION("b", 0, 9, "priority: 1000000000")),
     {1000000000, 999999999},
     2},
    {REGIONS(REGION("a", 0, 9, "priority: -2147483648"),
             REGION("b", 0, 9, "priority: -2000000000")),
     {-1000000000, -999999999},
     2},
    {REGIONS(REGION("a", 0, 9, "priority: 2147483647"), REGION("b", 0, 9, "priority: 2147483647")),
     {1000000000, 1000000000},
     2},
    {REGIONS(REGION("a", 0, 9, SAFE ", priority: 2147483647"), REGION("b", 0, 9, "priority: 5")),
     {1000000000, 5},
     1},
    {"[" AREA("ann", 0, 99, ",\"open\":true") "," AREA("bob", 30, 39, "") "]", {1, 1}, 2},
    {"[" AREA("ann", 30, 39, ",\"open\":true") "," AREA("bob", 0, 99, "") "]", {1, 0}, 1},
};

START_TEST(two_zones_get_their_priorities)
{
    struct problems problems = {0};
    struct zone_file *file = imported_try(text_of(pairs[_i].source), &problems);
    ck_assert_msg(file, "%s", problems_first_error(&problems));
    ck_assert_uint_eq(file->zone_count, 2);
    ck_assert_int_eq(file->zones[0]->priority, pairs[_i].priorities[0]);
    ck_assert_int_eq(file->zones[1]->priority, pairs[_i].priorities[1]);
    ck_assert_uint_eq(problems.warnings, pairs[_i].warnings);
    problems_free(&problems);
    zone_file_free(file);
}
END_TEST

START_TEST(owners_may_differ_only_in_case)
{
    struct zone_file *file = imported("[" AREA("bob", 0, 9, "") "," AREA("Bob", 20, 29, "") "]");
    ck_assert_str_eq(file->zones[0]->owner, "bob");
    ck_assert_str_eq(file->zones[1]->owner, "Bob");
    zone_file_free(file);
}
END_TEST

TEST_CASE(import_priorities)
{
    ADD_TABLE_TEST(tests, two_zones_get_their_priorities, pairs);
    tcase_add_test(tests, owners_may_differ_only_in_case);
}
