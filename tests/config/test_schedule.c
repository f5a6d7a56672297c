#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "tests/config/fixture.h"

enum { HOUR = 3600, DAY = 24 * HOUR };
#define NEW_YEAR_2026 1767225600

static const char *const time_zones[] = {"Europe/Berlin", "America/St_Johns", "Australia/Lord_Howe",
                                         "Africa/Casablanca", "UTC"};

struct plain_span {
    unsigned days;
    int from, to;
};

/* By the C library's own reading of the wall clock. */
static bool holds_by_the_rules(const struct plain_span *spans, size_t count, time_t date)
{
    struct tm clock;
    localtime_r(&date, &clock);
    int second = clock.tm_hour * HOUR + clock.tm_min * 60 + clock.tm_sec,
        day = (clock.tm_wday + 6) % 7;
    bool holds = false;
    for (const struct plain_span *span = spans; span < spans + count; span++) {
        bool wraps = span->to <= span->from;
        holds |= span->days & 1U << day && second >= span->from && (wraps || second < span->to);
        holds |= span->days & 1U << (day + 6) % 7 && wraps && second < span->to;
    }
    return holds;
}

static struct zone_file *draw_schedule(const char *time_zone, struct plain_span *spans,
                                       size_t count, uint64_t *seed)
{
    static const char *const days[] = {"mon", "Tuesday", "WED", "thu", "fri", "sat", "sun"};
    struct buffer source = {0};
    buffer_format(&source, "zones: []\ntimezone: %s\nschedules:\n  s:\n", time_zone);
    for (struct plain_span *span = spans; span < spans + count; span++) {
        /* The small hours, when clocks are changed. */
        *span = (struct plain_span){(unsigned)random_below(seed, 128),
                                    (int)random_below(seed, 9) * 1800,
                                    (int)random_below(seed, 10) * 1800};
        span->to = span->to == 9 * 1800 ? DAY : span->to;
        buffer_format(&source, "  - {from: %d:%02d, to: '%02d:%02d', days: [", span->from / HOUR,
                      span->from / 60 % 60, span->to / HOUR, span->to / 60 % 60);
        for (size_t day = 0; day < 7; day++)
            if (span->days & 1U << day)
                buffer_format(&source, "%s, ", days[day]);
        buffer_format(&source, "]}\n");
    }
    struct zone_file *file = fixture_parse(buffer_string(&source));
    buffer_free(&source);
    return file;
}

START_TEST(a_schedule_follows_the_wall_clock_through_a_year)
{
    setenv("TZ", time_zones[_i], 1);
    tzset();
    uint64_t seed = (uint64_t)_i;
    for (size_t round = 0; round < 6; round++) {
        struct plain_span spans[3];
        size_t count = 1 + round % 3;
        struct zone_file *file = draw_schedule(time_zones[_i], spans, count, &seed);
        const struct schedule *schedule = &file->schedules.items[0];
        bool held = schedule_holds(schedule, NEW_YEAR_2026);
        double turn = schedule_next_turn(schedule, NEW_YEAR_2026);
        for (time_t date = NEW_YEAR_2026; date < NEW_YEAR_2026 + 365 * DAY; date += 1800) {
            if ((double)date == turn) {
                if (schedule_holds(schedule, turn - 0.001) != held ||
                    schedule_holds(schedule, turn) == held)
                    ck_abort_msg("round %zu: %.0f is no turn", round, turn);
                held = !held;
                turn = schedule_next_turn(schedule, turn);
            }
            if (held != holds_by_the_rules(spans, count, date))
                ck_abort_msg("round %zu: wrong at %lld", round, (long long)date);
        }
        zone_file_free(file);
    }
    unsetenv("TZ");
}
END_TEST

START_TEST(any_date_has_an_answer)
{
    struct zone_file *file = fixture_parse(
        "zones: []\ntimezone: Asia/Tokyo\nschedules: {some: {from: '9:00', to: '9:00:01'},\n"
        "  all: [{from: '06:00', to: '06:00'}], none: []}");
    const struct schedule *some = &file->schedules.items[0];
    ck_assert(schedule_holds(some, 0.5) && schedule_next_turn(some, 0) == 1);
    ck_assert(!schedule_holds(some, -0.5) && schedule_next_turn(some, -0.5) == 0);
    ck_assert(schedule_next_turn(some, -1e300) > -1e300 && isinf(schedule_next_turn(some, 1e300)));
    ck_assert(schedule_holds(some + 1, 1e300) && isinf(schedule_next_turn(some + 1, 0)));
    ck_assert(!schedule_holds(some + 2, 0) && isinf(schedule_next_turn(some + 2, 0)));
    zone_file_free(file);
}
END_TEST

TEST_CASE(schedule)
{
    ADD_TABLE_TEST(tests, a_schedule_follows_the_wall_clock_through_a_year, time_zones);
    tcase_add_test(tests, any_date_has_an_answer);
}
