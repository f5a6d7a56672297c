#include <math.h>
#include <picket/picket.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/suite.h"

#define ZONES(owner)                                                                               \
    "max_speed: 500\n"                                                                             \
    "factions: {blue: {enemies: [red]}, red: {enemies: [blue]}}\n"                                 \
    "zones: [{id: A, name: Depot, owner: " owner ", ring: 50, hold: 5, meta: {channel: north},\n"  \
    "         polygon: [[0, 0], [100, 0], [100, 100], [0, 100]]}]"

static struct picket_engine *engine;
static char heard[1024];

static struct picket_zones *parse(const char *text)
{
    return picket_zones_parse(text, strlen(text), NULL, NULL, NULL);
}

static void hear(const char *word, const char *detail)
{
    size_t used = strlen(heard);
    snprintf(heard + used, sizeof heard - used, "%s%s%s%s", used ? " " : "", word,
             detail ? ":" : "", detail ? detail : "");
}

static void on_event(const struct picket_event *event, void *context)
{
    (void)context;
    hear(event->type, event->reason);
}

static void start(picket_event_fn *handler, void *context)
{
    struct picket_zones *zones = parse(ZONES("blue"));
    engine = picket_engine_new(zones, handler, context);
    picket_zones_free(zones);
    heard[0] = '\0';
}

#define EXPECT(call, events)                                                                       \
    do {                                                                                           \
        ck_assert_int_eq(call, PICKET_ENGINE_OK);                                                  \
        ck_assert_str_eq(heard, events);                                                           \
        heard[0] = '\0';                                                                           \
    } while (0)

static enum picket_engine_status move(double time, double x, unsigned marks)
{
    struct picket_row row = {"anna", "red", "heli", "Anna", {x, 7, 50}, marks};
    return picket_engine_step(engine, time, &row, 1, 0);
}

START_TEST(a_raid_from_alarm_to_clear)
{
    start(on_event, NULL);
    EXPECT(move(0, -200, 0), "");
    EXPECT(move(1, -20, 0), "enter:moved alarm");
    EXPECT(move(2, 50, 0), "enter:moved breach");
    EXPECT(picket_engine_step(engine, 3, NULL, 0, PICKET_STEP_FULL), "exit:gone");
    EXPECT(picket_engine_step(engine, 7.9, NULL, 0, 0), "");
    EXPECT(picket_engine_step(engine, 8, NULL, 0, 0), "clear:quiet");
    picket_engine_free(engine);
}
END_TEST

START_TEST(marks)
{
    start(on_event, NULL);
    EXPECT(move(0, -200, 0), "");
    EXPECT(move(1, 200, PICKET_ROW_TELEPORTED), "");
    EXPECT(move(2, -200, 0), "enter:crossed exit:crossed alarm breach");
    EXPECT(move(3, 50, 0), "enter:moved");
    EXPECT(move(4, 50, PICKET_ROW_RESPAWNED), "exit:gone enter:appeared");
    EXPECT(move(5, NAN, PICKET_ROW_GONE), "exit:gone");
    struct picket_row flat = {"ben", .pos = {50, 50, NAN}, .marks = PICKET_ROW_NO_HEIGHT};
    EXPECT(picket_engine_step(engine, 6, &flat, 1, 0), "enter:appeared");
    picket_engine_free(engine);
}
END_TEST

static void describe(const struct picket_event *event, void *context)
{
    (void)context;
    ck_assert_uint_eq(event->size, sizeof *event);
    const char *texts[] = {event->type,     event->zone,    event->name, event->owner,
                           event->entity,   event->faction, event->kind, event->label,
                           event->relation, event->from,    event->to,   event->reason};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        hear(texts[i] ? texts[i] : "-", NULL);
    for (size_t i = 0; i < event->meta_count; i++)
        hear(event->meta[i].key, event->meta[i].value);
    char numbers[100];
    snprintf(numbers, sizeof numbers, "t=%g %zu(%g,%g,%g) d=%g n=%zu e=%d;", event->time,
             event->pos_count, event->pos[0], event->pos[1], event->pos[2], event->distance,
             event->intruders, event->episode != 0);
    hear(numbers, NULL);
}

START_TEST(every_field)
{
    start(describe, NULL);
    EXPECT(move(9, -20, 0), "enter A - blue anna red heli Anna enemy outside ring appeared "
                            "t=9 3(-20,7,50) d=20 n=0 e=0; "
                            "alarm A Depot blue anna red heli Anna - - - - channel:north "
                            "t=9 3(-20,7,50) d=20 n=1 e=1;");
    picket_engine_free(engine);
}
END_TEST

START_TEST(bad_rows_are_named_and_the_rest_apply)
{
    char too_long[130] = "";
    memset(too_long, 'x', 129);
    const struct picket_row rows[] = {
        {"left", .marks = PICKET_ROW_GONE},
        {.id = NULL},
        {.id = ""},
        {.id = too_long},
        {"a", .faction = too_long},
        {"b", .kind = "\xff"},
        {"c", .pos = {NAN}},
        {"d", .marks = 64},
        {"e", .label = too_long, .pos = {50, 0, 50}},
    };
    start(on_event, NULL);
    EXPECT(picket_engine_step(engine, 0, rows, sizeof rows / sizeof *rows, 0), "enter:appeared");
    for (size_t nth = 0, index = 0; nth < 7; nth++) {
        ck_assert_ptr_nonnull(picket_engine_rejected(engine, nth, &index));
        ck_assert_uint_eq(index, nth + 1);
    }
    ck_assert_ptr_null(picket_engine_rejected(engine, 7, NULL));
    picket_engine_free(engine);
}
END_TEST

START_TEST(refusals_change_nothing)
{
    start(on_event, NULL);
    EXPECT(move(10, -200, 0), "");
    ck_assert_int_eq(move(9, 50, 0), PICKET_ENGINE_STALE);
    ck_assert_int_eq(move(INFINITY, 50, 0), PICKET_ENGINE_BAD_ARGUMENT);
    ck_assert_int_eq(picket_engine_step(engine, 11, NULL, 1, 0), PICKET_ENGINE_BAD_ARGUMENT);
    ck_assert_int_eq(picket_engine_step(engine, 11, NULL, 0, 2), PICKET_ENGINE_BAD_ARGUMENT);
    ck_assert_int_eq(picket_engine_use_zones(engine, NULL), PICKET_ENGINE_BAD_ARGUMENT);
    ck_assert_int_eq(picket_engine_reset(NULL), PICKET_ENGINE_BAD_ARGUMENT);
    ck_assert_int_eq(
        picket_engine_step(engine, 11, &(struct picket_row){0}, PICKET_ENGINE_ROWS_MAX + 1, 0),
        PICKET_ENGINE_TOO_MANY_ROWS);
    EXPECT(move(10, 50, 0), "enter:moved alarm breach");
    EXPECT(picket_engine_reset(engine), "exit:reset clear:reset");
    EXPECT(move(0, -20, 0), "enter:appeared alarm");
    picket_engine_free(engine);
}
END_TEST

static void meddle(const struct picket_event *event, void *context)
{
    on_event(event, context);
    ck_assert_int_eq(move(1, 0, 0), PICKET_ENGINE_BUSY);
    ck_assert_int_eq(picket_engine_reset(engine), PICKET_ENGINE_BUSY);
}

START_TEST(a_handler_cannot_change_its_engine)
{
    start(meddle, NULL);
    EXPECT(move(0, -20, 0), "enter:appeared alarm");
    picket_engine_free(engine);
}
END_TEST

START_TEST(other_zones_apply_at_once)
{
    start(on_event, NULL);
    EXPECT(move(0, -20, 0), "enter:appeared alarm");
    struct picket_zones *same = parse(ZONES("blue")), *captured = parse(ZONES("red"));
    EXPECT(picket_engine_use_zones(engine, same), "");
    EXPECT(picket_engine_use_zones(engine, captured), "exit:edit clear:edit enter:edit");
    picket_zones_free(same);
    picket_zones_free(captured);
    EXPECT(move(1, 50, 0), "enter:moved");
    picket_engine_free(engine);
}
END_TEST

static void on_problem(const char *line, bool is_error, void *context)
{
    *(int *)context += is_error;
    hear(line, NULL);
}

START_TEST(errors_have_their_place)
{
    static const char text[] = "zones:\n  - {id: a, circle: {center: [0, 0], radius: 12m}}\n";
    int errors = 0;
    ck_assert_ptr_null(picket_zones_parse(text, strlen(text), "mine", on_problem, &errors));
    ck_assert_ptr_nonnull(strstr(heard, "mine:2:46: zone \"a\": "));
    ck_assert_ptr_null(picket_zones_parse(NULL, 9, NULL, on_problem, &errors));
    ck_assert_ptr_null(picket_zones_read("conf/absent.yaml", on_problem, &errors));
    ck_assert_ptr_null(picket_zones_read(NULL, on_problem, &errors));
    struct picket_zones *sample = picket_zones_read("conf/zones.yaml", on_problem, &errors);
    ck_assert_ptr_nonnull(sample);
    ck_assert_int_eq(errors, 4);
    picket_zones_free(sample);
}
END_TEST

struct player {
    pthread_t thread;
    struct picket_zones *zones;
    int alarms;
};

static void count_alarm(const struct picket_event *event, void *player)
{
    ((struct player *)player)->alarms += strcmp(event->type, "alarm") == 0;
}

static void *play(void *player)
{
    struct picket_engine *own =
        picket_engine_new(((struct player *)player)->zones, count_alarm, player);
    for (int i = 0; i < 300; i++) {
        struct picket_row row = {"anna", "red", .pos = {i % 3 ? -200 : 50, 0, 50}};
        picket_engine_step(own, 10.0 * i, &row, 1, 0);
    }
    picket_engine_free(own);
    return NULL;
}

START_TEST(threads_share_zones)
{
    struct picket_zones *zones = parse(ZONES("blue"));
    struct player players[3] = {{.zones = zones}, {.zones = zones}, {.zones = zones}};
    for (int i = 0; i < 3; i++)
        ck_assert_int_eq(pthread_create(&players[i].thread, NULL, play, &players[i]), 0);
    for (int i = 0; i < 3; i++) {
        pthread_join(players[i].thread, NULL);
        ck_assert_int_eq(players[i].alarms, 100);
    }
    picket_zones_free(zones);
}
END_TEST

TEST_CASE(engine)
{
    tcase_add_test(tests, a_raid_from_alarm_to_clear);
    tcase_add_test(tests, marks);
    tcase_add_test(tests, every_field);
    tcase_add_test(tests, bad_rows_are_named_and_the_rest_apply);
    tcase_add_test(tests, refusals_change_nothing);
    tcase_add_test(tests, a_handler_cannot_change_its_engine);
    tcase_add_test(tests, other_zones_apply_at_once);
    tcase_add_test(tests, errors_have_their_place);
    tcase_add_test(tests, threads_share_zones);
}
