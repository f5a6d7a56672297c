/* Time zones agree with the C library's reading of the same database. */
#include <stdlib.h>
#include <time.h>

#include "lib/base/file.h"
#include "lib/config/time_zone.h"
#include "tests/config/fixture.h"

enum { DAY = 24 * 3600 };
#define YEAR_2045 2366841600

/* Among them are abolished summer times, a skipped day, half hours and a negative summer time. */
static const char *const names[] = {
    "Europe/Berlin",    "Europe/Moscow",    "Europe/Dublin",       "America/Sao_Paulo",
    "America/New_York", "America/Santiago", "America/Mexico_City", "Asia/Tehran",
    "Asia/Tokyo",       "Pacific/Apia",     "Australia/Lord_Howe", "Africa/Casablanca",
    "Etc/GMT+5"};

static void read_file(const char *name, struct buffer *tzif)
{
    struct problems problems = {0};
    char *path = memory_format("/usr/share/zoneinfo/%s", name);
    ck_assert(file_read(path, 1 << 20, tzif, &problems));
    free(path);
}

static void check_offset(const struct time_zone *zone, time_t date, int32_t expected)
{
    struct tm clock;
    localtime_r(&date, &clock);
    if (clock.tm_gmtoff != expected || time_zone_offset(zone, date) != expected)
        ck_abort_msg("wrong at %lld", (long long)date);
}

START_TEST(past_and_future_dates_have_the_clocks_of_their_time)
{
    struct buffer tzif = {0};
    read_file(names[_i], &tzif);
    struct time_zone *zone = time_zone_parse(buffer_text(&tzif));
    setenv("TZ", names[_i], 1);
    tzset();
    /* Changes are listed up to 2037, and later ones are worked out from a rule. */
    for (int64_t date = 0, next = 0; date < YEAR_2045; date = next) {
        next = time_zone_next_change(zone, date, date + 20 * (int64_t)DAY);
        check_offset(zone, date, time_zone_offset(zone, date));
        check_offset(zone, next - 1, time_zone_offset(zone, date));
    }
    unsetenv("TZ");
    time_zone_free(zone);
    buffer_free(&tzif);
}
END_TEST

START_TEST(a_file_that_is_cut_short_is_refused)
{
    struct buffer tzif = {0};
    read_file("Europe/Berlin", &tzif);
    for (size_t size = 0; size < tzif.size; size++)
        ck_assert_ptr_null(time_zone_parse((struct text){tzif.data, size}));
    buffer_free(&tzif);
}
END_TEST

TEST_CASE(time_zone)
{
    ADD_TABLE_TEST(tests, past_and_future_dates_have_the_clocks_of_their_time, names);
    tcase_add_test(tests, a_file_that_is_cut_short_is_refused);
}
