#include "lib/engine/arming.h"

#include <math.h>

struct schedule_reading {
    struct date_span span;
    bool holds;
};

static bool holds_date(struct date_span span, double date)
{
    return date >= span.from && date < span.until;
}

bool arming_read(struct world *world, const struct zone *zone)
{
    const struct schedule *schedule = zone->schedule;
    if (!schedule)
        return zone->armed;
    if (!world->readings)
        world->readings =
            memory_new(world->in_force.file->schedules.count, sizeof *world->readings);
    struct schedule_reading *reading = &world->readings[schedule->number];
    double date = world->date;
    if (!holds_date(reading->span, date))
        *reading = (struct schedule_reading){{date, schedule_next_turn(schedule, date)},
                                             schedule_holds(schedule, date)};
    world->armed_span.from = fmax(world->armed_span.from, reading->span.from);
    world->armed_span.until = fmin(world->armed_span.until, reading->span.until);
    return reading->holds;
}

bool arming_has_turned(struct world *world)
{
    if (list_is_empty(&world->scheduled) || arming_is_deferred(world) ||
        holds_date(world->armed_span, world->date))
        return false;
    world->armed_span = (struct date_span){-INFINITY, INFINITY};
    LIST_EACH(link, &world->scheduled) {
        const struct zone_state *state = CONTAINER_OF(link, struct zone_state, in_scheduled);
        if (arming_read(world, state->zone) != state->is_armed) {
            world->armed_span = (struct date_span){0};
            return true;
        }
    }
    return false;
}

void arming_forget(struct world *world)
{
    free(world->readings);
    world->readings = NULL;
    world->armed_span = (struct date_span){0};
}

/* Schedules turn on the minute, so only a new minute need be stored, and only where it matters. */
void arming_set_date(struct world *world, double date)
{
    if (!world->has_own_date ||
        (world->in_force.file->schedules.count && floor(date / 60) != floor(world->date / 60)))
        world->is_unsaved = true;
    world->has_own_date = true;
    world->date = date;
}
