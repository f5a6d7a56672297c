#include "lib/engine/timers.h"

#include <math.h>

/* Places count from 1, so that the children of n are 2n and 2n + 1. */
static struct zone_state *at(const struct world *world, size_t place)
{
    return world->timers.items[place - 1];
}

static void put(struct world *world, size_t place, struct zone_state *state)
{
    world->timers.items[place - 1] = state;
    state->timer = place;
}

static void sift(struct world *world, size_t place, struct zone_state *state)
{
    for (; place > 1 && at(world, place / 2)->due > state->due; place /= 2)
        put(world, place, at(world, place / 2));
    for (size_t child = 2 * place; child <= world->timers.count; place = child, child *= 2) {
        child += child < world->timers.count && at(world, child + 1)->due < at(world, child)->due;
        if (at(world, child)->due >= state->due)
            break;
        put(world, place, at(world, child));
    }
    put(world, place, state);
}

void timers_set(struct world *world, struct zone_state *state, double due)
{
    if (!state->timer) {
        *ARRAY_ADD(&world->timers) = state;
        state->timer = world->timers.count;
    }
    state->due = due;
    sift(world, state->timer, state);
}

void timers_cancel(struct world *world, struct zone_state *state)
{
    if (!state->timer)
        return;
    struct zone_state *last = at(world, world->timers.count--);
    if (last != state)
        sift(world, state->timer, last);
    state->timer = 0;
}

bool timers_any_due(const struct world *world)
{
    /* A due time is a rounded sum, so states wake a little early and a subtraction decides. */
    double horizon = world->time + 1e-6 + fabs(world->time) * 1e-12;
    return world->timers.count > 0 && at(world, 1)->due <= horizon;
}

struct zone_state *timers_take_due(struct world *world)
{
    if (!timers_any_due(world))
        return NULL;
    struct zone_state *state = at(world, 1);
    timers_cancel(world, state);
    return state;
}
