#include "daemon/cli/alarm_diff.h"

#include <stdlib.h>

#include "daemon/cli/print.h"

struct diff_alarm {
    enum diff_side side;
    struct value alarm, breach; /* the events; nil for one that it has not had */
    size_t cleared_line;        /* SIZE_MAX while it is open */
    size_t last_state;          /* the last of `states` that had it open */
    struct diff_alarm *pair;
};

struct diff_zone {
    struct text key; /* the world, a zero and the zone */
    struct diff_alarm *last[2];
};

static struct text zone_key_of(const void *zone)
{
    return ((const struct diff_zone *)zone)->key;
}

static struct diff_zone *zone_of(struct alarm_diff *diff, const struct value *event)
{
    struct buffer key = {0};
    buffer_append_text(&key, reply_text(event, "world"));
    buffer_append(&key, "", 1);
    buffer_append_text(&key, reply_text(event, "zone"));
    diff->zones.key_of = zone_key_of;
    struct diff_zone *zone = map_find(&diff->zones, buffer_text(&key));
    if (!zone) {
        zone = arena_take(&diff->arena, 1, sizeof *zone);
        *zone = (struct diff_zone){.key = arena_copy(&diff->arena, buffer_text(&key))};
        map_add(&diff->zones, zone);
    }
    buffer_free(&key);
    return zone;
}

static struct diff_alarm *open_alarm(struct alarm_diff *diff, struct diff_zone *zone,
                                     enum diff_side side, size_t line)
{
    struct diff_alarm *alarm = arena_take(&diff->arena, 1, sizeof *alarm);
    *alarm = (struct diff_alarm){.side = side, .cleared_line = SIZE_MAX};
    *ARRAY_ADD(&diff->alarms) = zone->last[side] = alarm;
    struct diff_alarm *other = zone->last[!side];
    if (other && !other->pair && other->cleared_line >= line) {
        alarm->pair = other;
        other->pair = alarm;
    }
    return alarm;
}

static struct diff_alarm *open_of(const struct diff_zone *zone, enum diff_side side)
{
    struct diff_alarm *alarm = zone->last[side];
    return alarm && alarm->cleared_line == SIZE_MAX ? alarm : NULL;
}

/* Returns the alarm that it belongs to, if any. A state may tell again of one that is open, and the
 * new zones may clear one from before the recording that has not been told. */
static struct diff_alarm *add_event(struct alarm_diff *diff, enum diff_side side, size_t line,
                                    const struct value *event)
{
    struct text type = reply_text(event, "type");
    if (!text_is(type, "alarm") && !text_is(type, "breach") && !text_is(type, "clear"))
        return NULL;
    struct diff_zone *zone = zone_of(diff, event);
    struct diff_alarm *alarm = open_of(zone, side);
    if (text_is(type, "clear")) {
        if (alarm)
            alarm->cleared_line = line;
        return alarm;
    }
    if (!alarm)
        alarm = open_alarm(diff, zone, side, line);
    struct value *kept = text_is(type, "alarm") ? &alarm->alarm : &alarm->breach;
    if (!value_is_given(kept))
        *kept = value_copy(event, &diff->arena);
    return alarm;
}

/* An alarm that the state lacks has ended in a gap. */
static void agree_with_state(struct alarm_diff *diff, enum diff_side side, size_t line,
                             const struct value *ongoing)
{
    diff->states++;
    for (size_t i = 0; i < value_length(ongoing); i++) {
        struct diff_alarm *alarm = add_event(diff, side, line, &ongoing->items[i]);
        if (alarm)
            alarm->last_state = diff->states;
    }
    size_t iter = 0;
    for (const struct diff_zone *zone; (zone = map_next(&diff->zones, &iter));) {
        struct diff_alarm *alarm = open_of(zone, side);
        if (alarm && alarm->last_state != diff->states)
            alarm->cleared_line = line;
    }
}

void alarm_diff_add(struct alarm_diff *diff, enum diff_side side, size_t line,
                    const struct value *event)
{
    if (text_is(reply_text(event, "type"), "state"))
        agree_with_state(diff, side, line, value_find(event, "ongoing"));
    else
        add_event(diff, side, line, event);
}

static void print_change(struct alarm_diff *diff, const struct event_printer *printer,
                         enum diff_side side, const struct value *event)
{
    struct value marked = value_new_map(&diff->arena);
    value_put(&marked, "diff", value_of_text(text_of(side == DIFF_NEW ? "added" : "lost")));
    for (size_t i = 0; i < event->count; i++)
        value_put_pair(&marked, event->items[2 * i], event->items[2 * i + 1]);
    if (!printer->json)
        fputs(side == DIFF_NEW ? "+ added " : "- lost  ", stdout);
    event_printer_event(printer, &marked);
}

void alarm_diff_finish(struct alarm_diff *diff, const struct event_printer *printer)
{
    size_t alarms[2] = {0};
    size_t breaches[2] = {0};
    size_t kept = 0;
    for (size_t i = 0; i < diff->alarms.count; i++) {
        const struct diff_alarm *alarm = diff->alarms.items[i];
        kept += alarm->pair && alarm->side == DIFF_OLD;
        if (!alarm->pair && value_is_given(&alarm->alarm)) {
            alarms[alarm->side]++;
            print_change(diff, printer, alarm->side, &alarm->alarm);
        }
        if (value_is_given(&alarm->breach) &&
            !(alarm->pair && value_is_given(&alarm->pair->breach))) {
            breaches[alarm->side]++;
            print_change(diff, printer, alarm->side, &alarm->breach);
        }
    }
    fprintf(printer->json ? stderr : stdout,
            "Alarms: %zu added, %zu lost, %zu kept. Breaches: %zu added, %zu lost.\n",
            alarms[DIFF_NEW], alarms[DIFF_OLD], kept, breaches[DIFF_NEW], breaches[DIFF_OLD]);
    free(diff->alarms.items);
    map_free(&diff->zones);
    arena_free(&diff->arena);
}
