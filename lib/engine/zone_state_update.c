#include "lib/engine/zone_state_update.h"

#include <math.h>

#include "lib/engine/alarm.h"
#include "lib/engine/arming.h"
#include "lib/engine/presence.h"
#include "lib/engine/state/changes.h"
#include "lib/engine/timers.h"
#include "lib/engine/zone_state.h"

static int compare_order(const void *a, const void *b)
{
    uint64_t first = (*(struct zone_state *const *)a)->zone->order;
    uint64_t second = (*(struct zone_state *const *)b)->zone->order;
    return (first > second) - (first < second);
}

static int compare_due(const void *a, const void *b)
{
    double first = (*(struct zone_state *const *)a)->due;
    double second = (*(struct zone_state *const *)b)->due;
    return first != second ? (first > second) - (first < second) : compare_order(a, b);
}

/* Events must not depend on how a heap or a list came to be, which a snapshot does not keep. */
static void sort_settling(struct engine *engine, int (*compare)(const void *, const void *))
{
    if (engine->settling.count > 1)
        qsort(engine->settling.items, engine->settling.count, sizeof *engine->settling.items,
              compare);
}

void zone_states_wake_due(struct world *world)
{
    for (struct zone_state *state; (state = timers_take_due(world));) {
        if (!list_is_empty(&state->dirty))
            continue;
        state->is_woken = true;
        list_insert(&world->woken, &state->dirty);
    }
}

static void turn(struct world *world, struct zone_state *state)
{
    state->is_armed = !state->is_armed;
    state->is_unsaved = state->sides_changed = true;
    zone_state_touch(world, state);
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        if (state->is_armed != (role == ROLE_NONE))
            continue;
        LIST_EACH(link, &state->present[role])
            presence_update(world, presence_in_zone(link), presence_in_zone(link)->level);
    }
}

void zone_states_turn_schedules(struct world *world)
{
    if (!arming_has_turned(world))
        return;
    struct engine *engine = world->engine;
    engine->settling.count = 0;
    world->armed_span = (struct date_span){-INFINITY, INFINITY};
    LIST_EACH(link, &world->scheduled) {
        struct zone_state *state = CONTAINER_OF(link, struct zone_state, in_scheduled);
        if (arming_read(world, state->zone) != state->is_armed)
            *ARRAY_ADD(&engine->settling) = state;
    }
    sort_settling(engine, compare_order);
    for (size_t i = 0; i < engine->settling.count; i++)
        turn(world, engine->settling.items[i]);
}

static bool is_idle(const struct zone_state *state)
{
    return !state->episode && !state->intruders && list_is_empty(&state->present[ROLE_NONE]) &&
           list_is_empty(&state->present[ROLE_DWELLING]);
}

static void settle(struct world *world, struct zone_state *state, struct captured_zones *captured)
{
    alarm_decide(world, state);
    capture_decide(world, state, captured);
    if (state->is_unsaved)
        changes_write_zone_state(world, state);
    list_remove(&state->dirty);
    double due = fmin(alarm_next_due(state), capture_next_due(state));
    if (is_idle(state))
        zone_state_free(world, state);
    else if (due < INFINITY)
        timers_set(world, state, due);
    else
        timers_cancel(world, state);
}

void zone_states_conclude(struct world *world, struct captured_zones *captured)
{
    struct engine *engine = world->engine;
    zone_states_wake_due(world);
    engine->settling.count = 0;
    LIST_EACH(link, &world->woken)
        *ARRAY_ADD(&engine->settling) = CONTAINER_OF(link, struct zone_state, dirty);
    sort_settling(engine, compare_due);
    for (size_t i = 0; i < engine->settling.count; i++)
        zone_state_touch(world, engine->settling.items[i]);
    LIST_EACH(link, &world->dirty)
        settle(world, CONTAINER_OF(link, struct zone_state, dirty), captured);
}

void zone_state_rebind(struct world *world, struct zone_state *state, const struct zone *zone)
{
    /* Under a longer dwell the latest intruders may have to wait again, ahead of those who do. */
    struct link *intruders = &state->present[ROLE_INTRUDER];
    while (!list_is_empty(intruders) &&
           world->time - presence_in_zone(intruders->previous)->since < zone->dwell) {
        struct presence *presence = presence_in_zone(intruders->previous);
        presence_set(world, presence, presence->level, ROLE_DWELLING);
        list_remove(&presence->in_zone_state);
        list_insert(state->present[ROLE_DWELLING].next, &presence->in_zone_state);
        entity_mark_unsaved(world, presence->entity);
    }
    bool has_sides = state->zone->capture || zone->capture;
    zone_state_bind(world, state, zone);
    state->sides_changed = true;
    for (enum role role = 0; has_sides && role < ROLE_COUNT; role++)
        LIST_EACH(link, &state->present[role])
            presence_set(world, presence_in_zone(link), presence_in_zone(link)->level, role);
}

void zone_state_restart_timers(struct world *world, struct zone_state *state)
{
    LIST_EACH(link, &state->present[ROLE_DWELLING])
        presence_in_zone(link)->since = world->time;
    state->quiet_since = state->capture_since = world->time;
    zone_state_touch(world, state);
}

void zone_state_expel(struct world *world, struct zone_state *state, enum reason reason)
{
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        LIST_EACH(link, &state->present[role]) {
            entity_mark_unsaved(world, presence_in_zone(link)->entity);
            presence_end(world, presence_in_zone(link), reason);
        }
    }
}

void zone_state_close(struct world *world, struct zone_state *state, enum reason reason)
{
    zone_state_expel(world, state, reason);
    bool is_open = state->episode || state->control != CONTROL_HELD;
    alarm_clear(world, state, reason);
    state->sides_changed = true;
    capture_decide(world, state, NULL);
    if (is_open)
        changes_write_zone_state(world, state);
    zone_state_free(world, state);
}
