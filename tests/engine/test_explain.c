/* What explain() answers, and what it keeps from an asker that sees only some zones. */
#include <stdlib.h>

#include "lib/engine/explain.h"
#include "tests/engine/engine_harness.h"
#include "tests/support/suite.h"

#define CIRCLE(x, radius) "circle: {center: [" #x ", 0], radius: " #radius "}"

static const char zones[] =
    "{factions: {blue: {enemies: [red]}}, timezone: UTC,"
    " schedules: {night: [{from: '01:00', to: '02:00'}]}, zones: ["
    "{id: base, owner: blue, ring: 10, height: {max: 200}, ignore_kinds: [sleeper], allow: "
    "[guest]," CIRCLE(
        0, 50) "},"
               "{id: shop, owner: green, priority: 1, " CIRCLE(
                   30, 5) "},"
                          "{id: slow, owner: blue, dwell: 9, " CIRCLE(
                              200, 5) "},"
                                      "{id: late, owner: blue, armed: night, " CIRCLE(
                                          300,
                                          5) "},"
                                             "{id: off, enabled: false, " CIRCLE(
                                                 400,
                                                 5) "},"
                                                    "{id: convoy, follow: truck, " CIRCLE(
                                                        0, 5) "},"
                                                              "{id: lost, follow: nobody, " CIRCLE(
                                                                  0, 5) "}]}";

static const char *const batches[] = {
    "{time: 0, entities: [[jumper, red, -100, 0], [waiter, red, 200, 0], [stuck, red, 90, 0]]}",
    "{time: 2, entities: [[jumper, red, 100, 0], [high, red, 0, 250, 0], [civ, civ, 0, 0],"
    " [guest, red, 0, 0], [afk, red, 0, 0, {kind: sleeper}], [early, red, 300, 0],"
    " [shopper, red, 30, 0], [raider, red, 55, 0, {label: Ivan}], [truck, blue, 900, 0],"
    " [bad, red, 2e9, 0], [stuck, red, 2e9, 0]]}",
};

#define BAD_POSITION "each coordinate must be a number from -1e9 to 1e9."

static const struct {
    const char *entity, *zone, *sees, *why, *text;
} answers[] = {
    {"bad", "base", NULL, "unknown",
     "No entity \"bad\" is known in world \"w\"; its row was rejected 5 s ago: " BAD_POSITION},
    {"civ", "off", NULL, "disabled", "\"civ\" is outside zone \"off\", which is disabled."},
    {"truck", "convoy", NULL, "anchor",
     "\"truck\" is the anchor of zone \"convoy\", so always outside it."},
    {"civ", "lost", NULL, "anchor",
     "\"civ\" is outside zone \"lost\", whose anchor \"nobody\" is unknown."},
    {"civ", "convoy", NULL, "distance", "\"civ\" is 895 outside zone \"convoy\"."},
    {"jumper", NULL, NULL, "distance",
     "\"jumper\" is 50 outside zone \"base\", whose band is 10 wide; its last step, of 200 in 2 s, "
     "had no path and so crossed nothing."},
    {"stuck", "base", NULL, "distance",
     "\"stuck\" is 40 outside zone \"base\", whose band is 10 wide; that position is 2 s old, and "
     "its latest rejected row was 5 s ago: " BAD_POSITION},
    {"high", "base", NULL, "height",
     "\"high\" is 50 inside zone \"base\", but its height of 250 is above the zone's max of 200."},
    {"civ", "base", NULL, "relation",
     "\"civ\" is 50 inside zone \"base\", but its faction \"civ\" is neutral to the owner "
     "\"blue\"."},
    {"guest", "base", NULL, "relation",
     "\"guest\" is 50 inside zone \"base\", but the zone's allow list makes it friendly to the "
     "owner \"blue\"."},
    {"afk", "base", NULL, "kind",
     "\"afk\" is 50 inside zone \"base\", but its kind \"sleeper\" is in the zone's ignore_kinds."},
    {"early", NULL, NULL, "disarmed",
     "\"early\" is 5 inside zone \"late\", but the zone is disarmed by the schedule \"night\" for "
     "another 44 min."},
    {"shopper", "base", NULL, "priority",
     "\"shopper\" is 20 inside zone \"base\", but it is inside zone \"shop\", whose priority of 1 "
     "is above 0."},
    {"waiter", "slow", NULL, "dwell",
     "\"waiter\" is 5 inside zone \"slow\", but has counted for 2 s of the zone's dwell of 9 s."},
    {"raider", NULL, NULL, "intruder",
     "\"raider\" (Ivan) is 5 outside zone \"base\", whose band is 10 wide, and is an enemy and so "
     "an intruder in "
     "the band; the open alarm has 1."},
    {"shopper", "base", "blue", "priority",
     "\"shopper\" is 20 inside zone \"base\", but it is inside a zone whose priority is above 0."},
    {"jumper", "base", "blue", "unknown", "No entity \"jumper\" is known in these zones."},
    {"raider", NULL, "green", "unknown", "No entity \"raider\" is known in these zones."},
    {"bad", "base", "blue", "unknown", "No entity \"bad\" is known in these zones."},
};

static bool is_of_owner(const void *owner, const struct zone *zone)
{
    return text_is(text_of(zone->owner), owner);
}

START_TEST(each_miss_has_its_cause)
{
    struct harness *harness = harness_new(zones, kernel_find(NULL));
    for (size_t i = 0; i < COUNT_OF(batches); i++)
        ck_assert_int_eq(harness_send(harness, "w", batches[i], &(struct batch_result){0}),
                         ENGINE_OK);
    struct world_view world;
    ck_assert(query_world(harness->engine, "w", &world));
    struct explain_question question = {
        .entity = text_of(answers[_i].entity),
        .zone = answers[_i].zone ? world_zones_zone(world.zones, answers[_i].zone) : NULL,
        .now = harness->now + 5,
        .may_see = answers[_i].sees ? is_of_owner : NULL,
        .context = answers[_i].sees};
    struct buffer text = {0};
    ck_assert_str_eq(why_name(explain(&world, &question, &text).why), answers[_i].why);
    ck_assert_str_eq(buffer_string(&text), answers[_i].text);
    buffer_free(&text);
    harness_free(harness);
}
END_TEST

START_TEST(a_refused_batch_is_told_of)
{
    struct harness *harness = harness_new(zones, kernel_find(NULL));
    struct batch_result result;
    ck_assert_int_eq(harness_send(harness, "w", "{time: 9}", &result), ENGINE_OK);
    ck_assert_int_eq(harness_send(harness, "w", batches[0], &result), ENGINE_STALE_TIME);
    struct world_view world;
    ck_assert(query_world(harness->engine, "w", &world));
    struct buffer text = {0};
    explain(&world, &(struct explain_question){.entity = TEXT("waiter"), .now = harness->now},
            &text);
    ck_assert_ptr_nonnull(strstr(buffer_string(&text), "a batch was refused 0 s ago: `time`"));
    buffer_free(&text);
    harness_free(harness);
}
END_TEST

START_TEST(runs_alternate_only_if_an_old_one_keeps_coming_back)
{
    struct harness *harness = harness_new(zones, kernel_find(NULL));
    static const char *const runs[] = {"{run: a}", "{run: b}", "{run: a}", "{run: b}",
                                       "{run: a}", "{run: b}", "{run: a}"};
    struct world_view world;
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        harness_send(harness, "w", runs[i], &(struct batch_result){0});
        ck_assert(query_world(harness->engine, "w", &world));
        ck_assert(refusals_runs_alternate(world.refusals, harness->now) ==
                  (i + 1 == COUNT_OF(runs)));
    }
    ck_assert_uint_eq(world.refusals->batches, 3);
    ck_assert(!refusals_runs_alternate(world.refusals, harness->now + 61));
    harness_free(harness);
}
END_TEST

START_TEST(a_question_makes_no_world)
{
    struct harness *harness = harness_new(zones, kernel_find(NULL));
    struct world_view world;
    ck_assert(!query_world(harness->engine, "unserved", &world));
    ck_assert(query_world(harness->engine, "unheard", &world) && !world.is_known);
    struct locations at = {0};
    query_zones_at(&world, (double[3]){30, 0}, false, TEXT("red"), &at);
    ck_assert_uint_eq(at.found.count, 2);
    ck_assert_str_eq(at.found.items[0].zone->id, "shop");
    ck_assert_int_eq(at.found.items[1].relation, RELATION_ENEMY);
    ck_assert(!query_next_world(harness->engine, &(struct world_view){0}));
    free(at.found.items);
    harness_free(harness);
}
END_TEST

TEST_CASE(explain)
{
    ADD_TABLE_TEST(tests, each_miss_has_its_cause, answers);
    tcase_add_test(tests, a_refused_batch_is_told_of);
    tcase_add_test(tests, runs_alternate_only_if_an_old_one_keeps_coming_back);
    tcase_add_test(tests, a_question_makes_no_world);
}
