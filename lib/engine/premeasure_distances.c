#include "lib/engine/premeasure_distances.h"

#include "lib/engine/alarm.h"
#include "lib/engine/arming.h"
#include "lib/engine/distance.h"
#include "lib/engine/match_rows.h"
#include "lib/engine/zone_state_update.h"

/* A few milliseconds. */
enum { LONG_WORK = 65536 };

static void add(struct step *step, struct presence *presence)
{
    /* A verdict brings its own distances, from the new position. */
    const struct entity *entity = presence->entity;
    if ((!entity->has_verdict || entity->is_gone) && !presence_is_measured(presence))
        *ARRAY_ADD(&step->unmeasured) = presence;
}

static void add_entity(struct step *step, const struct entity *entity)
{
    LIST_EACH(link, &entity->presences)
        add(step, presence_of_entity(link));
}

static void add_zone(struct step *step, const struct zone_state *state)
{
    for (enum role role = 0; role < ROLE_COUNT; role++)
        LIST_EACH(link, &state->present[role])
            add(step, presence_in_zone(link));
}

static void add_triggers(struct step *step, const struct zone_state *state)
{
    const struct world *world = step->world;
    LIST_EACH(link, &state->present[ROLE_DWELLING]) {
        if (world->time - presence_in_zone(link)->since < state->zone->dwell)
            break;
        add(step, presence_in_zone(link));
    }
    if (!state->intruders_new || !alarm_may_escalate(world, state))
        return;
    LIST_EACH(link, &state->present[ROLE_INTRUDER])
        if (presence_in_zone(link)->is_new)
            add(step, presence_in_zone(link));
}

static void add_due(struct step *step)
{
    struct world *world = step->world;
    for (size_t i = 0; i < step->gone.count; i++)
        add_entity(step, step->gone.items[i]);
    LIST_EACH(link, &world->by_report) {
        const struct entity *entity = entity_by_report(link);
        if (rows_will_drop(step, entity))
            add_entity(step, entity);
        else if (!entity->has_bad_row)
            break;
    }
    zone_states_wake_due(world);
    LIST_EACH(link, &world->dirty)
        add_triggers(step, CONTAINER_OF(link, struct zone_state, dirty));
    LIST_EACH(link, &world->woken)
        add_triggers(step, CONTAINER_OF(link, struct zone_state, dirty));
    if (!arming_has_turned(world))
        return;
    LIST_EACH(link, &world->scheduled) {
        const struct zone_state *state = CONTAINER_OF(link, struct zone_state, in_scheduled);
        if (!state->is_armed && arming_read(world, state->zone))
            add_zone(step, state);
    }
}

static bool measure(struct step *step)
{
    while (step->unmeasured.count > 0) {
        struct presence *presence = step->unmeasured.items[--step->unmeasured.count];
        presence_distance(step->world, presence);
        if (step_should_pause(step, level_work(presence->state->zone)))
            return false;
    }
    return true;
}

bool premeasure_due(struct step *step)
{
    if (step->cursor++ == 0 && step_can_pause(step->world->engine))
        add_due(step);
    return measure(step);
}

bool premeasure_all(struct step *step)
{
    if (step->cursor++ == 0 && step_can_pause(step->world->engine))
        LIST_EACH(link, &step->world->all_zone_states)
            add_zone(step, CONTAINER_OF(link, struct zone_state, in_world));
    return measure(step);
}

bool premeasure_is_long(const struct world *world)
{
    size_t work = 0;
    LIST_EACH(link, &world->all_zone_states) {
        const struct zone_state *state = CONTAINER_OF(link, struct zone_state, in_world);
        for (enum side side = 0; side < SIDE_COUNT; side++)
            work += state->sides[side] * level_work(state->zone);
    }
    return work >= LONG_WORK;
}
