#include "lib/engine/zone_state.h"

#include <math.h>

#include "lib/engine/arming.h"
#include "lib/engine/timers.h"

struct text zone_state_key(const void *state)
{
    return text_of(((const struct zone_state *)state)->zone->id);
}

void zone_state_bind(struct world *world, struct zone_state *state, const struct zone *zone)
{
    if (zone->schedule && state->zone && arming_is_deferred(world))
        world->armed_span = (struct date_span){0};
    else
        state->is_armed = arming_read(world, zone);
    list_remove(&state->in_scheduled);
    if (zone->schedule)
        list_insert(&world->scheduled, &state->in_scheduled);
    if (!zone->follow)
        state->placement = PLACEMENT_FIXED;
    state->zone = zone;
    state->moves++;
    state->is_unsaved = true;
    zone_state_touch(world, state);
}

struct zone_state *zone_state_for(struct world *world, const struct zone *zone)
{
    struct zone_state *state = zone_state_find(world, zone);
    if (state)
        return state;
    state = pool_take(&world->engine->zone_state_pool, sizeof *state);
    *state = (struct zone_state){.announced = -INFINITY};
    for (enum role role = 0; role < ROLE_COUNT; role++)
        list_init(&state->present[role]);
    list_init(&state->dirty);
    list_init(&state->in_scheduled);
    zone_state_bind(world, state, zone);
    list_insert(&world->all_zone_states, &state->in_world);
    map_add(&world->zone_states, state);
    return state;
}

void zone_state_free(struct world *world, struct zone_state *state)
{
    world->engine->alarm_count -= state->episode != 0;
    intern_assign(&world->details, &state->capturer, (struct text){0});
    timers_cancel(world, state);
    list_remove(&state->dirty);
    list_remove(&state->in_scheduled);
    list_remove(&state->in_world);
    map_remove(&world->zone_states, state);
    pool_give(&world->engine->zone_state_pool, state);
}
