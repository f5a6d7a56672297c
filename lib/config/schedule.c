#include "lib/config/schedule.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/suggest.h"
#include "lib/config/field.h"
#include "lib/config/time_zone.h"

enum { DAY = 86400, WEEK = 7 * DAY, EVERY_DAY = 0x7f };
/* Later and earlier dates are read as this one, some three million years away. */
#define DATE_MAX 1e14

struct schedule_span {
    unsigned days; /* a bit for each, from Monday */
    int32_t from, to;
};

static const char *const short_days[] = {"mon", "tue", "wed", "thu", "fri", "sat", "sun"};
static const char *const long_days[] = {"monday", "tuesday",  "wednesday", "thursday",
                                        "friday", "saturday", "sunday"};

static unsigned read_days(const struct value *value, struct problems *problems)
{
    if (field_is_blank(value))
        problems_error(problems, value->place, "days has no value; leave it out for every day");
    if (!field_is_given(value))
        return EVERY_DAY;
    unsigned days = 0;
    struct field_list list = field_names(value, "days", problems);
    for (size_t i = 0; i < list.count; i++) {
        size_t day = 0;
        while (day < 7 && !text_is_ignoring_case(value_text(&list.items[i]), long_days[day]))
            day++;
        if (day == 7)
            field_keyword(&list.items[i], FIELD_KEYS("a day", short_days), &day, problems);
        days |= 1u << day;
    }
    return days & EVERY_DAY;
}

/* "H:MM", "HH:MM" or either with ":SS", as seconds since midnight; -1 for anything else. */
static int32_t parse_time(struct text text)
{
    int32_t parts[3] = {0};
    size_t part = 0, digits = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] >= '0' && text.data[i] <= '9' && digits < 2) {
            parts[part] = 10 * parts[part] + (text.data[i] - '0');
            digits++;
        } else if (text.data[i] == ':' && part < 2 && digits >= (part ? 2 : 1)) {
            part++;
            digits = 0;
        } else {
            return -1;
        }
    }
    int32_t seconds = 3600 * parts[0] + 60 * parts[1] + parts[2];
    return part > 0 && digits == 2 && parts[1] < 60 && parts[2] < 60 && seconds <= DAY ? seconds
                                                                                       : -1;
}

static int32_t read_time(const struct value *value, const char *label, int32_t latest,
                         struct place span, struct problems *problems)
{
    int32_t seconds = parse_time(value_text(value));
    if (seconds >= 0 && seconds <= latest)
        return seconds;
    if (!field_is_given(value))
        problems_error(problems, value ? value->place : span,
                       "a span has no `%s`; a whole day is from \"00:00\" to \"24:00\"", label);
    else
        problems_error(problems, value->place,
                       "%s must be a time from \"00:00\" to \"%s\", not \"%.*s\"", label,
                       latest == DAY ? "24:00" : "23:59", FIELD_SHOWN(value_text(value)));
    return 0;
}

static struct schedule_span read_span(const struct value *map, struct problems *problems)
{
    static const char *const keys[] = {"from", "to", "days"};
    const struct value *fields[COUNT_OF(keys)];
    struct schedule_span span = {0};
    if (!fields_extract(map, FIELD_KEYS("a span", keys), fields, problems) &&
        map->type != VALUE_MAP)
        return span;
    span.days = read_days(fields[2], problems);
    span.from = read_time(fields[0], "from", DAY - 1, map->place, problems);
    span.to = read_time(fields[1], "to", DAY, map->place, problems);
    return span;
}

/* Where one span begins (+1) or ends (-1) in the week. */
struct span_edge {
    int32_t at, change;
};

static int compare_edges(const void *a, const void *b)
{
    return ((const struct span_edge *)a)->at - ((const struct span_edge *)b)->at;
}

static void find_turns(struct schedule *schedule, struct arena *arena)
{
    struct span_edge *edges = memory_new(14 * schedule->span_count + 1, sizeof *edges);
    size_t count = 0;
    int32_t open = 0; /* at first, the spans that run on from Sunday */
    for (size_t i = 0; i < 7 * schedule->span_count; i++) {
        struct schedule_span span = schedule->spans[i / 7];
        int32_t day = (int32_t)(i % 7);
        if (!(span.days & 1u << day))
            continue;
        int32_t end = day * DAY + span.to + (span.to > span.from ? 0 : DAY);
        open += end >= WEEK;
        edges[count++] = (struct span_edge){day * DAY + span.from, 1};
        edges[count++] = (struct span_edge){end % WEEK, -1};
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    bool holds = schedule->holds_before_turns = open > 0;
    schedule->turns = arena_take(arena, count, sizeof *schedule->turns);
    for (size_t i = 0; i < count; i++) {
        open += edges[i].change;
        if ((i + 1 == count || edges[i + 1].at != edges[i].at) && holds != (open > 0)) {
            schedule->turns[schedule->turn_count++] = edges[i].at;
            holds = !holds;
        }
    }
    free(edges);
}

static void read_spans(struct schedule *schedule, const struct value *value, struct arena *arena,
                       struct problems *problems)
{
    bool is_one = value->type == VALUE_MAP && value->count > 0;
    size_t count = is_one ? 1 : value_length(value);
    if (!is_one && value->type != VALUE_LIST && !field_is_empty(value))
        problems_error(problems, value->place,
                       "schedule \"%s\" must be a list of spans, such as [{days: [sat], from: "
                       "\"18:00\", to: \"22:00\"}]",
                       schedule->name);
    if (count > SCHEDULE_SPANS_MAX) {
        problems_error(problems, value->place, "schedule \"%s\" has over the limit of %d spans",
                       schedule->name, SCHEDULE_SPANS_MAX);
        count = 0;
    }
    schedule->spans = arena_take(arena, count, sizeof *schedule->spans);
    for (size_t i = 0; i < count; i++)
        schedule->spans[schedule->span_count++] =
            read_span(is_one ? value : &value->items[i], problems);
    find_turns(schedule, arena);
}

static void read_schedule(struct schedules *schedules, const struct value *pair,
                          struct problems *problems)
{
    const char *name = field_name(pair, "a schedule's name", &schedules->arena, problems);
    if (!name)
        return;
    if (schedules_find(schedules, text_of(name))) {
        problems_error(problems, pair->place, "repeated key \"%s\" in schedules", name);
        return;
    }
    if (field_is_bool(pair))
        problems_error(problems, pair->place,
                       "a schedule cannot be named \"%s\", which `armed` reads as true or false",
                       name);
    struct schedule *schedule = &schedules->items[schedules->count];
    *schedule = (struct schedule){.name = name,
                                  .number = schedules->count++,
                                  .place = pair->place,
                                  .time_zone = schedules->time_zone};
    map_add(&schedules->by_name, schedule);
    read_spans(schedule, pair + 1, &schedules->arena, problems);
}

static struct text schedule_key(const void *schedule)
{
    return text_of(((const struct schedule *)schedule)->name);
}

void schedules_read(struct schedules *schedules, const struct value *time_zone,
                    const struct value *map, struct problems *problems)
{
    *schedules = (struct schedules){.by_name.key_of = schedule_key};
    bool has_time_zone = field_is_given(time_zone) || field_is_blank(time_zone);
    if (has_time_zone) {
        schedules->time_zone = time_zone_read(time_zone, problems);
        schedules->time_zone_name = arena_copy(&schedules->arena, value_text(time_zone)).data;
    }
    if (!field_is_given(map) || field_is_empty(map))
        return;
    if (map->type != VALUE_MAP) {
        problems_error(
            problems, map->place,
            "schedules must be a map, such as {raid: [{from: \"18:00\", to: \"22:00\"}]}");
        return;
    }
    if (map->count > SCHEDULES_MAX) {
        problems_error(problems, map->place, "%u schedules are over the limit of %d", map->count,
                       SCHEDULES_MAX);
        return;
    }
    if (!has_time_zone)
        problems_error(problems, map->place,
                       "schedules need a `timezone`, such as Europe/Berlin or UTC");
    schedules->items = arena_take(&schedules->arena, map->count, sizeof *schedules->items);
    for (size_t i = 0; i < map->count; i++)
        read_schedule(schedules, &map->items[2 * i], problems);
}

void schedules_free(struct schedules *schedules)
{
    time_zone_free(schedules->time_zone);
    map_free(&schedules->by_name);
    arena_free(&schedules->arena);
    *schedules = (struct schedules){0};
}

const struct schedule *schedules_find(const struct schedules *schedules, struct text name)
{
    return schedules && schedules->count ? map_find(&schedules->by_name, name) : NULL;
}

static struct value time_value(int32_t seconds, struct arena *arena)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%02d:%02d:%02d", seconds / 3600, seconds / 60 % 60,
             seconds % 60);
    return value_of_text(arena_copy(arena, (struct text){digits, seconds % 60 ? 8 : 5}));
}

static struct value span_value(struct schedule_span span, struct arena *arena)
{
    struct value map = value_new_map(arena), days = value_new_list(arena, 7);
    days.count = 0;
    for (size_t day = 0; day < 7; day++)
        if (span.days & 1u << day)
            days.items[days.count++] = value_of_text(text_of(short_days[day]));
    if (span.days != EVERY_DAY)
        value_put(&map, "days", days);
    value_put(&map, "from", time_value(span.from, arena));
    value_put(&map, "to", time_value(span.to, arena));
    return map;
}

void schedules_put(const struct schedules *schedules, struct value *map, struct arena *arena)
{
    if (schedules->time_zone_name)
        value_put(map, "timezone", value_of_text(text_of(schedules->time_zone_name)));
    if (schedules->count == 0)
        return;
    struct value all = value_new_map(arena);
    for (size_t i = 0; i < schedules->count; i++) {
        const struct schedule *schedule = &schedules->items[i];
        struct value spans = value_new_list(arena, schedule->span_count);
        for (size_t j = 0; j < schedule->span_count; j++)
            spans.items[j] = span_value(schedule->spans[j], arena);
        value_put(&all, schedule->name, spans);
    }
    value_put(map, "schedules", all);
}

/* What a schedule says at one moment, leaving aside changes to and from summer time. */
struct reading {
    bool holds;
    int32_t until_turn;
};

/* Requires a schedule with turns. */
static struct reading read_at(const struct schedule *schedule, int64_t date)
{
    /* Unix time begins on a Thursday. */
    int64_t local = date + time_zone_offset(schedule->time_zone, date) + 3 * (int64_t)DAY;
    int32_t second = (int32_t)((local % WEEK + WEEK) % WEEK);
    size_t passed = 0;
    while (passed < schedule->turn_count && schedule->turns[passed] <= second)
        passed++;
    int32_t next =
        passed < schedule->turn_count ? schedule->turns[passed] : schedule->turns[0] + WEEK;
    return (struct reading){schedule->holds_before_turns != (passed % 2), next - second};
}

static int64_t whole_second(double date)
{
    return (int64_t)floor(fmax(-DATE_MAX, fmin(date, DATE_MAX)));
}

bool schedule_holds(const struct schedule *schedule, double date)
{
    return schedule->turn_count ? read_at(schedule, whole_second(date)).holds
                                : schedule->holds_before_turns;
}

double schedule_next_turn(const struct schedule *schedule, double date)
{
    if (schedule->turn_count == 0 || date >= DATE_MAX)
        return INFINITY;
    int64_t at = whole_second(date);
    struct reading reading = read_at(schedule, at);
    for (bool held = reading.holds; reading.holds == held; reading = read_at(schedule, at))
        at = time_zone_next_change(schedule->time_zone, at, at + reading.until_turn);
    return (double)at;
}

bool schedules_equal(const struct schedules *a, const struct schedules *b)
{
    bool equal = a->count == b->count && text_is(text_of(a->time_zone_name), b->time_zone_name);
    for (size_t i = 0; equal && i < a->count; i++) {
        const struct schedule *one = &a->items[i], *other = schedules_find(b, text_of(one->name));
        equal = other && one->holds_before_turns == other->holds_before_turns &&
                one->turn_count == other->turn_count &&
                memcmp(one->turns, other->turns, one->turn_count * sizeof *one->turns) == 0;
    }
    return equal;
}
