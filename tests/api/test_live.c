/* What the library has of live zones: their events, questions and edits. */
#include <math.h>
#include <picket/picket.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/suite.h"

static const char zones_text[] =
    "max_speed: 500\ntimezone: Europe/Berlin\n"
    "schedules: {night: [{from: '22:00', to: '06:00'}]}\n"
    "factions: {blue: {enemies: [red]}, red: {enemies: [blue]}}\nzones:\n"
    "- {id: base, owner: blue, warn: 10, repeat: 0, meta: {k: v}, circle: {center: [0, 0], radius: "
    "50}}\n"
    "- {id: shop, priority: 1, armed: false, circle: {center: [30, 0], radius: 5}}\n"
    "- {id: camp, owner: blue, armed: night, circle: {center: [1000, 0], radius: 50}}\n"
    "- {id: town, capture: {seconds: 5, by: [red]}, circle: {center: [2000, 0], radius: 50}}\n"
    "- {id: ship, owner: blue, follow: {entity: cvn, rotate: true},\n"
    "   rectangle: {center: [0, 0], size: [20, 300]}}\n";

static struct picket_engine *engine;
static char heard[1024];

static void on_event(const struct picket_event *event, void *context)
{
    (void)context;
    char *end = heard + strlen(heard);
    size_t room = sizeof heard - strlen(heard);
    if (strcmp(event->type, "inbound") == 0)
        snprintf(end, room, "inbound(%s,%.0f,%.0f) ", event->entity, event->bearing, event->eta);
    else if (strcmp(event->type, "escalate") == 0)
        snprintf(end, room, "escalate(%s,%zu) ", event->entity, event->inside);
    else if (strcmp(event->type, "control") == 0)
        snprintf(end, room, "%s(%s,%s=%zu) ", event->status, event->faction,
                 event->counts[0].faction, event->counts[0].count);
    else
        snprintf(end, room, "%s%s ", event->type, event->vanished ? "(vanished)" : "");
}

static void set_up(void)
{
    struct picket_zones *zones =
        picket_zones_parse(zones_text, strlen(zones_text), NULL, NULL, NULL);
    engine = picket_engine_new(zones, on_event, NULL);
    picket_zones_free(zones);
    heard[0] = '\0';
}

static void tear_down(void)
{
    picket_engine_free(engine);
}

#define EXPECT(call, events)                                                                       \
    do {                                                                                           \
        ck_assert_int_eq(call, PICKET_ENGINE_OK);                                                  \
        ck_assert_str_eq(heard, events);                                                           \
        heard[0] = '\0';                                                                           \
    } while (0)

static enum picket_engine_status move(double time, const char *id, double x)
{
    struct picket_row row = {.id = id, .faction = "red", .pos = {x}};
    return picket_engine_step(engine, time, &row, 1, 0);
}

static const struct picket_zone_state *state_of(const char *zone)
{
    const struct picket_zone_state *state = NULL;
    ck_assert_int_eq(picket_engine_zone_state(engine, zone, &state), PICKET_ENGINE_OK);
    return state;
}

START_TEST(a_raid_is_warned_of_and_escalates)
{
    EXPECT(move(0, "a", -450), "");
    EXPECT(move(1, "a", -350), "inbound(a,270,3) ");
    EXPECT(move(5, "a", 0), "enter alarm breach ");
    EXPECT(move(6, "b", 0), "enter escalate(b,2) ");
    const struct picket_zone_state *state = state_of("base");
    ck_assert_str_eq(state->state, "breach");
    ck_assert(state->armed && state->intruders == 2 && state->count_count == 1 && !state->control);
    ck_assert(state->counts[0].count == 2 && strcmp(state->counts[0].faction, "red") == 0);
    EXPECT(picket_engine_step(engine, 7, NULL, 0, PICKET_STEP_FULL), "exit exit clear(vanished) ");
    ck_assert_str_eq(state_of(state_of("base")->zone)->state, "clear");
}
END_TEST

START_TEST(a_date_arms_and_a_heading_turns)
{
    struct picket_row rows[] = {{.id = "a", .faction = "red", .pos = {1000}},
                                {.id = "cvn", .pos = {5000}},
                                {.id = "b", .faction = "blue", .pos = {5100}}};
    double headings[] = {NAN, 0, 0};
    struct picket_batch batch = {.size = sizeof batch,
                                 .rows = rows,
                                 .count = 3,
                                 .headings = headings,
                                 .has_date = true,
                                 .date = 1782935999}; /* 21:59:59 in July */
    EXPECT(picket_engine_step_batch(engine, &batch), "enter ");
    ck_assert(!state_of("camp")->armed);
    batch.date++;
    EXPECT(picket_engine_step_batch(engine, &batch), "alarm breach ");
    headings[1] = 90 + 720;
    EXPECT(picket_engine_step_batch(engine, &batch), "enter ");
    ck_assert_uint_eq(state_of("ship")->counts[0].count, 1);
    batch.date = NAN;
    ck_assert_int_eq(picket_engine_step_batch(engine, &batch), PICKET_ENGINE_BAD_ARGUMENT);
    ck_assert_int_eq(picket_engine_step_batch(engine, &(struct picket_batch){0}),
                     PICKET_ENGINE_BAD_ARGUMENT);
}
END_TEST

START_TEST(a_town_is_taken_until_the_reset)
{
    EXPECT(move(0, "a", 2000), "enter capturing(red,red=1) ");
    EXPECT(move(3, "a", 2000), "");
    const struct picket_zone_state *state = state_of("town");
    ck_assert(strcmp(state->capturer, "red") == 0 && state->capture_seconds == 3);
    EXPECT(move(5, "a", 2000), "captured(red,red=1) exit enter ");
    ck_assert_str_eq(state_of("town")->owner, "red");
    EXPECT(picket_engine_reset(engine), "exit ");
    ck_assert_ptr_null(state_of("town")->owner);
}
END_TEST

START_TEST(locate_gives_the_highest_priority_first)
{
    const struct picket_location *const *found = NULL;
    size_t count = 0;
    struct picket_row where = {
        .faction = "red", .pos = {30, 0, NAN}, .marks = PICKET_ROW_NO_HEIGHT};
    EXPECT(picket_engine_locate(engine, &where, &found, &count), "");
    ck_assert_uint_eq(count, 2);
    ck_assert(strcmp(found[0]->zone, "shop") == 0 && found[0]->priority == 1 && !found[0]->armed);
    ck_assert(strcmp(found[1]->relation, "enemy") == 0 && found[1]->distance == -20);
    ck_assert_str_eq(found[1]->meta[0].value, "v");
    where.marks = 0;
    ck_assert_int_eq(picket_engine_locate(engine, &where, &found, &count),
                     PICKET_ENGINE_BAD_ARGUMENT);
}
END_TEST

START_TEST(zones_and_relations_are_edited)
{
    EXPECT(move(0, "a, b", 0), "enter alarm breach ");
    EXPECT(picket_engine_set_field(engine, "base", "allow_add", "a, b", 0), "change clear ");
    EXPECT(picket_engine_set_field(engine, "base", "allow", NULL, 0), "change alarm breach ");
    EXPECT(picket_engine_set_relation(engine, "red", "blue", "friendly", PICKET_EDIT_MUTUAL),
           "change clear ");
    EXPECT(picket_engine_set_relation(engine, "blue", "red", NULL, 0), "change alarm breach ");
    EXPECT(picket_engine_delete_zone(engine, "base", 0), "exit clear ");
    ck_assert_int_eq(picket_engine_delete_zone(engine, "base", 0), PICKET_ENGINE_UNKNOWN_ZONE);
    EXPECT(picket_engine_revert_zone(engine, "base", 0), "enter alarm breach ");
    EXPECT(picket_engine_set_zone(engine, "{id: fob, circle: {center: [0, 0], radius: 9}}",
                                  PICKET_EDIT_TRANSIENT),
           "enter ");
    EXPECT(picket_engine_set_field(engine, "fob", "owner", "x}, {null", 0), "exit enter ");
    ck_assert_str_eq(state_of("fob")->owner, "x}, {null");
    EXPECT(picket_engine_reset(engine), "exit exit clear ");
    const struct picket_zone_state *state = NULL;
    ck_assert_int_eq(picket_engine_zone_state(engine, "fob", &state), PICKET_ENGINE_UNKNOWN_ZONE);
}
END_TEST

START_TEST(a_bad_edit_says_why)
{
    ck_assert_int_eq(picket_engine_set_zone(engine, "id: base\nrign: 5", 0),
                     PICKET_ENGINE_BAD_EDIT);
    ck_assert_ptr_nonnull(strstr(picket_engine_edit_error(engine), "did you mean \"ring\"?"));
    ck_assert_int_eq(picket_engine_set_zone(engine, "{", 0), PICKET_ENGINE_BAD_EDIT);
    ck_assert_int_eq(picket_engine_set_relation(engine, "a", "b", "foe", 0),
                     PICKET_ENGINE_BAD_EDIT);
    ck_assert_int_eq(picket_engine_set_zone(engine, NULL, 0), PICKET_ENGINE_BAD_ARGUMENT);
    ck_assert_int_eq(picket_engine_delete_zone(engine, "base", PICKET_EDIT_MUTUAL),
                     PICKET_ENGINE_BAD_ARGUMENT);
    EXPECT(picket_engine_set_field(engine, "base", "ring", "5", 0), "");
    ck_assert_str_eq(picket_engine_edit_error(engine), "");
}
END_TEST

TEST_CASE(live)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_raid_is_warned_of_and_escalates);
    tcase_add_test(tests, a_date_arms_and_a_heading_turns);
    tcase_add_test(tests, a_town_is_taken_until_the_reset);
    tcase_add_test(tests, locate_gives_the_highest_priority_first);
    tcase_add_test(tests, zones_and_relations_are_edited);
    tcase_add_test(tests, a_bad_edit_says_why);
}
