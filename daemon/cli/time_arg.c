#include "daemon/cli/time_arg.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

/* What was typed. Without a date it is a time of day alone, or an age. */
struct typed_time {
    bool is_age, has_date, has_clock, has_offset;
    double age_seconds;
    GDate date;
    int hour, minute, second, millisecond, offset_seconds;
};

static bool read_age(const char *text, bool needs_unit, double *seconds)
{
    static const char units[] = "smhd";
    static const double unit_seconds[] = {1, 60, 3600, 86400};
    char *end = NULL;
    double count = g_ascii_strtod(text, &end);
    const char *unit = *end ? strchr(units, *end) : NULL;
    if (end == text || (unit ? end[1] != '\0' : *end || needs_unit) || !(count >= 0 && count < 1e9))
        return false;
    *seconds = unit ? count * unit_seconds[unit - units] : count;
    return true;
}

/* NULL unless the whole text matches. */
static GMatchInfo *match_text(const char *pattern, const char *text)
{
    GRegex *regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    GMatchInfo *match = NULL;
    if (!g_regex_match(regex, text, 0, &match))
        g_clear_pointer(&match, g_match_info_free);
    g_regex_unref(regex);
    return match;
}

/* Where a group begins in the text; NULL if it took no part in the match. */
static const char *group_text(const GMatchInfo *match, const char *name)
{
    int start = -1;
    g_match_info_fetch_named_pos(match, name, &start, NULL);
    return start < 0 ? NULL : g_match_info_get_string(match) + start;
}

static int group_number(const GMatchInfo *match, const char *name)
{
    char *digits = g_match_info_fetch_named(match, name);
    int number = digits ? (int)strtol(digits, NULL, 10) : 0;
    g_free(digits);
    return number;
}

static GDate date_of(GDateTime *time)
{
    GDate date = {0};
    g_date_set_dmy(&date, (GDateDay)g_date_time_get_day_of_month(time), g_date_time_get_month(time),
                   (GDateYear)g_date_time_get_year(time));
    return date;
}

static GDate today(void)
{
    GDateTime *now = g_date_time_new_now_local();
    GDate date = date_of(now);
    g_date_time_unref(now);
    return date;
}

static bool read_date(const GMatchInfo *match, struct typed_time *typed)
{
    GDateDay day = (GDateDay)group_number(match, "day");
    GDateMonth month = group_number(match, "month");
    GDateYear year = (GDateYear)group_number(match, "year");
    typed->has_date = group_text(match, "date") != NULL;
    typed->date = today();
    if (group_text(match, "yesterday"))
        g_date_subtract_days(&typed->date, 1);
    if (!group_text(match, "year"))
        return true;
    if (year < 1900 || year > 9000 || !g_date_valid_dmy(day, month, year))
        return false;
    g_date_set_dmy(&typed->date, day, month, year);
    return true;
}

static bool read_calendar_time(const char *text, struct typed_time *typed)
{
    GMatchInfo *match = match_text(
        "^ *(?:(?<date>(?<year>\\d{4})-(?<month>\\d\\d?)-(?<day>\\d\\d?)|today|"
        "(?<yesterday>yesterday))(?:T| +|$))?"
        "(?:(?<hour>[01]?\\d|2[0-3]):(?<minute>[0-5]\\d)"
        "(?::(?<second>[0-5]\\d)(?<fraction>\\.\\d+)?)?)? *"
        "(?<offset>Z|(?<sign>[+-])(?<offset_hours>[01]\\d)(?::?(?<offset_minutes>[0-5]\\d))?)? *$",
        text);
    if (!match)
        return false;
    const char *sign = group_text(match, "sign");
    const char *fraction = group_text(match, "fraction");
    typed->has_clock = group_text(match, "hour") != NULL;
    typed->hour = group_number(match, "hour");
    typed->minute = group_number(match, "minute");
    typed->second = group_number(match, "second");
    typed->millisecond = fraction ? (int)(g_ascii_strtod(fraction, NULL) * 1000 + 1e-6) : 0;
    typed->has_offset = group_text(match, "offset") != NULL;
    typed->offset_seconds =
        (sign && *sign == '-' ? -60 : 60) *
        (group_number(match, "offset_hours") * 60 + group_number(match, "offset_minutes"));
    bool is_valid = read_date(match, typed) && (typed->has_date || typed->has_clock);
    g_match_info_free(match);
    return is_valid;
}

static bool read_typed(const struct arguments *arguments, const char *name,
                       struct typed_time *typed)
{
    const char *text = argument_text(arguments, name);
    *typed = (struct typed_time){0};
    typed->is_age =
        !text || g_ascii_strcasecmp(text, "now") == 0 || read_age(text, true, &typed->age_seconds);
    if (typed->is_age || read_calendar_time(text, typed))
        return true;
    command_usage_error(
        arguments,
        "--%s needs a time such as \"2026-12-24 20:00\", \"yesterday 20:00\", 20:00 "
        "or 2h, not \"%s\"",
        name, text);
    return false;
}

static double now_ms(void)
{
    return (double)g_get_real_time() / 1000;
}

/* The same time of day, so many days later. Days around a change of the clocks are not 24 hours. */
static double unix_ms(const struct typed_time *typed, int days_later)
{
    GDate date = {0};
    g_date_set_julian(&date, (guint32)((int)g_date_get_julian(&typed->date) + days_later));
    GTimeZone *zone =
        typed->has_offset ? g_time_zone_new_offset(typed->offset_seconds) : g_time_zone_new_local();
    GDateTime *time =
        g_date_time_new(zone, g_date_get_year(&date), g_date_get_month(&date),
                        g_date_get_day(&date), typed->hour, typed->minute, typed->second);
    double ms = (double)g_date_time_to_unix(time) * 1000 + typed->millisecond;
    g_date_time_unref(time);
    g_time_zone_unref(zone);
    return ms;
}

static double resolve(const struct typed_time *typed, bool day_end)
{
    if (typed->is_age)
        return now_ms() - typed->age_seconds * 1000;
    if (!typed->has_clock && day_end)
        return unix_ms(typed, 1) - 1;
    return unix_ms(typed, !typed->has_date && unix_ms(typed, 0) > now_ms() ? -1 : 0);
}

bool time_arg_read(const struct arguments *arguments, const char *name, bool day_end, double *at_ms)
{
    struct typed_time typed;
    if (!read_typed(arguments, name, &typed))
        return false;
    if (argument_flag(arguments, name))
        *at_ms = resolve(&typed, day_end);
    return true;
}

/* The first time after `since_ms`, which is on the day of `since` or the one before, that the clock
 * reads as `until` does. */
static double first_after(struct typed_time until, const struct typed_time *since, double since_ms)
{
    int days_later = -2;
    until.date = since->date;
    while (unix_ms(&until, days_later) <= since_ms)
        days_later++;
    return unix_ms(&until, days_later);
}

static bool check_order(const struct arguments *arguments, double since_ms, double until_ms)
{
    bool is_in_order = !argument_flag(arguments, "since") || !argument_flag(arguments, "until") ||
                       since_ms <= until_ms;
    if (!is_in_order)
        command_usage_error(arguments, "--since is later than --until");
    return is_in_order;
}

bool time_arg_range(const struct arguments *arguments, double *since_ms, double *until_ms)
{
    struct typed_time since;
    struct typed_time until;
    if (!read_typed(arguments, "since", &since) || !read_typed(arguments, "until", &until))
        return false;
    if (argument_flag(arguments, "since"))
        *since_ms = resolve(&since, false);
    if (!until.is_age && !until.has_date)
        *until_ms = since.is_age ? unix_ms(&until, 0) : first_after(until, &since, *since_ms);
    else if (argument_flag(arguments, "until"))
        *until_ms = resolve(&until, true);
    return check_order(arguments, *since_ms, *until_ms);
}

/* Gives a time of day alone the day that suits the recording. */
static void choose_day(struct typed_time *typed, double first_ms, double last_ms)
{
    if (typed->has_date)
        return;
    typed->has_date = true;
    GDateTime *last = g_date_time_new_from_unix_utc((gint64)(last_ms / 1000));
    typed->date = date_of(last);
    g_date_time_unref(last);
    g_date_add_days(&typed->date, 1);
    while (unix_ms(typed, 0) > last_ms)
        g_date_subtract_days(&typed->date, 1);
    if (unix_ms(typed, 1) - last_ms < first_ms - unix_ms(typed, 0))
        g_date_add_days(&typed->date, 1);
}

bool time_arg_range_within(const struct arguments *arguments, double first_ms, double last_ms,
                           double *since_ms, double *until_ms)
{
    struct typed_time since;
    struct typed_time until;
    if (!read_typed(arguments, "since", &since) || !read_typed(arguments, "until", &until))
        return false;
    if (!since.is_age) {
        choose_day(&since, first_ms, last_ms);
        *since_ms = resolve(&since, false);
    }
    if (!until.is_age && !until.has_date && !since.is_age) {
        *until_ms = first_after(until, &since, *since_ms);
    } else if (!until.is_age) {
        choose_day(&until, first_ms, last_ms);
        *until_ms = resolve(&until, true);
    }
    return check_order(arguments, *since_ms, *until_ms);
}

static bool read_stopwatch(const char *text, double *seconds)
{
    GMatchInfo *match =
        match_text("^(?:(?<h>\\d{1,6}):(?=[0-5]\\d:))?(?<m>\\d{1,6}):(?<s>[0-5]\\d)$", text);
    if (!match)
        return false;
    *seconds = group_number(match, "h") * 3600.0 + group_number(match, "m") * 60.0 +
               group_number(match, "s");
    g_match_info_free(match);
    return true;
}

enum time_form time_arg_form(const struct arguments *arguments, const char *name)
{
    const char *text = argument_text(arguments, name);
    struct typed_time typed = {0};
    double seconds = 0;
    if (!text)
        return TIME_FORM_NONE;
    bool is_calendar = read_calendar_time(text, &typed);
    if (!read_age(text, false, &seconds) && !read_stopwatch(text, &seconds))
        return is_calendar ? TIME_FORM_CALENDAR : TIME_FORM_NONE;
    return is_calendar && strlen(text) != strlen("1:02:30") ? TIME_FORM_EITHER : TIME_FORM_GAME;
}

bool time_arg_duration(const struct arguments *arguments, const char *name, double *ms)
{
    const char *text = argument_text(arguments, name);
    double seconds = 0;
    if (!text)
        return true;
    if (!read_age(text, false, &seconds) && !read_stopwatch(text, &seconds)) {
        command_usage_error(arguments,
                            "--%s needs seconds, or a time such as 90s, 5m or 1:02:30, not \"%s\"",
                            name, text);
        return false;
    }
    *ms = seconds * 1000;
    return true;
}
