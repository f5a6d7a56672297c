#include "lib/engine/alarm.h"

#include <assert.h>
#include <math.h>

#include "lib/engine/distance.h"
#include "lib/engine/emit.h"
#include "lib/engine/presence.h"

/* The deepest intruder or crossing; with `only_new`, the deepest that is new. */
static struct trigger find_trigger(struct world *world, struct zone_state *state, bool only_new)
{
    struct trigger deepest = state->deepest_crossing;
    LIST_EACH(link, &state->present[ROLE_INTRUDER]) {
        struct presence *intruder = presence_in_zone(link);
        if (intruder->level >= deepest.level && (intruder->is_new || !only_new))
            trigger_keep_deeper(&deepest, (struct trigger){intruder->entity, intruder->level,
                                                           presence_distance(world, intruder)});
        presence_set_new(intruder, false);
    }
    return deepest;
}

static void announce(struct world *world, struct zone_state *state, enum event_type type,
                     struct trigger trigger)
{
    assert(trigger.entity);
    if (type == EVENT_ALARM) {
        state->episode = world->engine->seq + 1;
        world->engine->alarm_count++;
    }
    state->is_breached |= type == EVENT_BREACH;
    state->is_unsaved |= type != EVENT_ESCALATE;
    state->announced = world->time;
    struct event event = {
        .type = type,
        .zone = state->zone,
        .distance = trigger.distance,
        .episode = state->episode,
        .intruders = state->intruders + state->crossed_count,
        .inside = state->intruders_inside + state->crossed_inside,
        .bearing =
            placement_bearing(&state->placement, state->zone, entity_ground(world, trigger.entity)),
    };
    event_set_entity(&event, trigger.entity);
    world_emit(world, &event);
}

static void raise_alarm(struct world *world, struct zone_state *state)
{
    bool has_crossing = state->deepest_crossing.entity != NULL;
    bool opens = !state->episode && (state->intruders || has_crossing);
    bool breaches = !state->is_breached && (state->intruders_inside || state->crossed_inside);
    if (opens || breaches) {
        struct trigger trigger = find_trigger(world, state, false);
        if (opens)
            announce(world, state, EVENT_ALARM, trigger);
        if (breaches)
            announce(world, state, EVENT_BREACH, trigger);
    } else if ((state->intruders_new || has_crossing) && alarm_may_escalate(world, state)) {
        announce(world, state, EVENT_ESCALATE, find_trigger(world, state, true));
    }
}

static void forget_former_intruders(struct world *world, struct zone_state *state)
{
    for (enum role role = 0; role < ROLE_INTRUDER && state->intruders_former; role++) {
        LIST_EACH(link, &state->present[role]) {
            struct presence *presence = presence_in_zone(link);
            if (presence->is_former)
                entity_mark_unsaved(world, presence->entity);
            presence_set_former(presence, false);
        }
    }
}

void alarm_clear(struct world *world, struct zone_state *state, enum reason reason)
{
    if (!state->episode)
        return;
    struct event event = {.type = EVENT_CLEAR,
                          .zone = state->zone,
                          .reason = reason,
                          .episode = state->episode,
                          .has_vanished = state->has_vanished && reason == REASON_QUIET,
                          .has_stayed = state->intruders_former && reason == REASON_QUIET};
    world_emit(world, &event);
    forget_former_intruders(world, state);
    world->engine->alarm_count--;
    state->episode = 0;
    state->is_breached = state->is_quiet = state->has_vanished = false;
    state->is_unsaved = true;
}

static void promote_dwelling(struct world *world, struct zone_state *state)
{
    LIST_EACH(link, &state->present[ROLE_DWELLING]) {
        struct presence *presence = presence_in_zone(link);
        if (world->time - presence->since < state->zone->dwell)
            return;
        presence_set(world, presence, presence->level, ROLE_INTRUDER);
        entity_mark_unsaved(world, presence->entity);
    }
}

static void run_hold(struct world *world, struct zone_state *state)
{
    bool has_crossing = state->deepest_crossing.entity != NULL;
    if (!state->is_quiet || has_crossing)
        state->quiet_since = world->time;
    state->is_quiet = state->episode && !state->intruders;
    bool has_vanished =
        state->is_quiet && !has_crossing && (state->has_vanished || state->dropped_intruder);
    state->is_unsaved |= has_vanished != state->has_vanished;
    state->has_vanished = has_vanished;
    if (state->is_quiet && world->time - state->quiet_since >= state->zone->hold)
        alarm_clear(world, state, REASON_QUIET);
}

void alarm_decide(struct world *world, struct zone_state *state)
{
    if (state->lost_anchor || !state->is_armed) {
        alarm_clear(world, state, state->lost_anchor ? REASON_ANCHOR : REASON_DISARMED);
    } else {
        promote_dwelling(world, state);
        raise_alarm(world, state);
        run_hold(world, state);
    }
    state->deepest_crossing = (struct trigger){0};
    state->crossed_count = state->crossed_inside = 0;
    state->dropped_intruder = state->lost_anchor = false;
}

double alarm_next_due(const struct zone_state *state)
{
    const struct zone *zone = state->zone;
    const struct link *dwelling = &state->present[ROLE_DWELLING];
    double due = state->is_quiet ? state->quiet_since + zone->hold : INFINITY;
    if (!list_is_empty(dwelling))
        due = fmin(due, presence_in_zone(dwelling->next)->since + zone->dwell);
    return state->intruders_new ? fmin(due, state->announced + zone->repeat) : due;
}
