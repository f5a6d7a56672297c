/* The Zones.json of PVEZ, a DayZ mod: circles that are active in certain hours. */
#include <math.h>

#include "lib/base/buffer.h"
#include "lib/config/schedule.h"
#include "lib/import/importer.h"

struct hours {
    unsigned days; /* a bit for each, Monday's lowest */
    double start, end;
};

static const char *const day_names[] = {"mon", "tue", "wed", "thu", "fri", "sat", "sun"};

static bool read_hour(struct importer *importer, const struct value *schedule, const char *key,
                      double *hour)
{
    const struct value *value = import_member(schedule, key);
    if (value && !importer_number(importer, value, schedule->place, key, hour))
        return false;
    *hour = fmax(0, fmin(24, trunc(*hour)));
    return true;
}

/* The mod looks for the day's digit anywhere in `Days`. */
static bool read_hours(struct importer *importer, const struct value *schedule, struct hours *hours)
{
    const struct value *days = import_member(schedule, "Days");
    struct text digits = days ? value_name(days, importer->arena) : TEXT("1234567");
    if (days && !digits.data)
        return problems_error(importer->problems, days->place,
                              "Days must be text such as \"1 2 7\"");
    *hours = (struct hours){.end = 24};
    for (size_t i = 0; i < digits.size; i++)
        if (digits.data[i] >= '1' && digits.data[i] <= '7')
            hours->days |= 1U << (digits.data[i] - '1');
    return read_hour(importer, schedule, "StartHour", &hours->start) &&
           read_hour(importer, schedule, "EndHour", &hours->end);
}

static struct value hour_to_value(double hour, struct arena *arena)
{
    char clock[16];
    snprintf(clock, sizeof clock, "%02d:00", (int)hour % 24);
    return value_of_text(arena_copy(arena, text_of(clock)));
}

/* Returns its name, such as fri-sat-18-24. Zones with the same hours share one. */
static struct value add_schedule(struct value *schedules, struct hours hours, struct arena *arena)
{
    struct buffer buffer = {0};
    struct value days = value_new_list(arena, COUNT_OF(day_names));
    days.count = 0;
    for (size_t i = 0; i < COUNT_OF(day_names); i++)
        if (hours.days >> i & 1)
            days.items[days.count++] = value_of_text(text_of(day_names[i]));
    bool is_daily = days.count == COUNT_OF(day_names);
    for (size_t i = 0; i < (is_daily ? 1 : days.count); i++)
        buffer_format(&buffer, "%s-", is_daily ? "daily" : days.items[i].data);
    buffer_format(&buffer, "%g-%g", hours.start, hours.end);
    struct text name = arena_copy(arena, buffer_text(&buffer));
    buffer_free(&buffer);
    if (schedules->count <= SCHEDULES_MAX && !value_find(schedules, name.data)) {
        struct value spans = value_new_list(arena, 1);
        spans.items[0] = value_new_map(arena);
        value_put(spans.items, "days", days);
        value_put(spans.items, "from", hour_to_value(hours.start, arena));
        value_put(spans.items, "to", hour_to_value(hours.end, arena));
        value_put(schedules, name.data, spans);
    }
    return value_of_text(name);
}

static void read_zone(struct importer *importer, const struct value *zone, struct value *schedules)
{
    struct candidate *candidate =
        importer_add(importer, zone->place, "circle", value_text(import_member(zone, "Name")));
    if (zone->type == VALUE_NIL || (zone->type == VALUE_MAP && zone->count == 0)) {
        candidate->skipped = "the entry is empty";
        return;
    }
    struct point center;
    double radius;
    struct hours hours = {0};
    if (!importer_number(importer, import_member(zone, "X"), zone->place, "X", &center.x) ||
        !importer_number(importer, import_member(zone, "Z"), zone->place, "Z", &center.y) ||
        !importer_number(importer, import_member(zone, "Radius"), zone->place, "Radius", &radius) ||
        !read_hours(importer, import_member(zone, "Activity_Schedule"), &hours))
        return;
    candidate->shape = (struct shape){ZONE_CIRCLE, center, {radius, radius}, 0};
    if (hours.days == 0 || hours.end <= hours.start) {
        importer_set_field(importer, candidate, ZONE_ARMED, value_of_bool(false));
        candidate->rules_warning = "not armed: PVEZ never makes it active, for it has no days, or "
                                   "its EndHour is not after its StartHour";
    } else if (hours.days != 0x7f || hours.end - hours.start < 24) {
        importer_set_field(importer, candidate, ZONE_ARMED,
                           add_schedule(schedules, hours, importer->arena));
    }
}

static void pvez_read(struct importer *importer, struct text source)
{
    struct value list, schedules = value_new_map(importer->arena);
    if (!importer_json(importer, source, VALUE_LIST, &list))
        return;
    for (size_t i = 0; i < list.count && !importer_is_full(importer); i++)
        read_zone(importer, &list.items[i], &schedules);
    if (schedules.count == 0)
        return;
    if (!importer->time_zone)
        problems_warn(importer->problems, list.place,
                      "the hours are taken as UTC: give the game server's own with --timezone");
    struct value *settings = arena_take(importer->arena, 1, sizeof *settings);
    *settings = value_new_map(importer->arena);
    value_put(settings, "timezone",
              value_of_text(text_of(importer->time_zone ? importer->time_zone : "UTC")));
    value_put(settings, "schedules", schedules);
    importer->settings = settings;
}

static bool pvez_recognise(struct text source)
{
    return import_first_byte(source) == '[' && import_mentions(source, "\"Radius\"") &&
           import_mentions(source, "\"X\"") && import_mentions(source, "\"Z\"");
}

const struct import_format pvez_format = {"pvez", UP_Y, pvez_recognise, pvez_read};
