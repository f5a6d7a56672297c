#include "lib/engine/presence.h"

#include "lib/engine/distance.h"
#include "lib/engine/emit.h"
#include "lib/engine/entity_limits.h"
#include "lib/engine/who_counts.h"
#include "lib/engine/zone_state.h"

struct presence *presence_new(struct world *world, struct entity *entity, struct zone_state *state)
{
    struct presence *presence = pool_take(&world->engine->presence_pool, sizeof *presence);
    *presence = (struct presence){.entity = entity, .state = state};
    presence->measured = presence_stamp(presence) - 1;
    list_insert(&entity->presences, &presence->in_entity);
    list_insert(&state->present[ROLE_NONE], &presence->in_zone_state);
    state->sides[SIDE_NONE]++;
    population_count(world, 0, 1);
    return presence;
}

void presence_set_new(struct presence *presence, bool is_new)
{
    presence->state->intruders_new += (size_t)is_new - presence->is_new;
    presence->is_new = is_new;
}

void presence_set_former(struct presence *presence, bool is_former)
{
    presence->state->intruders_former += (size_t)is_former - presence->is_former;
    presence->is_former = is_former;
}

static void set_side(struct presence *presence, enum side side)
{
    struct zone_state *state = presence->state;
    /* An attacker that stays one may have changed its faction. */
    state->sides_changed |= side != presence->side || side == SIDE_ATTACKER;
    state->sides[presence->side]--;
    state->sides[side]++;
    presence->side = side;
}

void presence_set(struct world *world, struct presence *presence, enum level level, enum role role)
{
    struct zone_state *state = presence->state;
    if (presence->role == ROLE_INTRUDER) {
        state->intruders--;
        state->intruders_inside -= presence->level == LEVEL_INSIDE;
    }
    if (role == ROLE_INTRUDER) {
        state->intruders++;
        state->intruders_inside += level == LEVEL_INSIDE;
    }
    bool is_news = presence->role != ROLE_INTRUDER || level > presence->level;
    presence_set_new(presence, role == ROLE_INTRUDER && (presence->is_new || is_news));
    presence_set_former(presence, level != LEVEL_OUTSIDE && role != ROLE_INTRUDER &&
                                      (presence->is_former || presence->role == ROLE_INTRUDER));
    if (presence->role == ROLE_NONE)
        presence->since = world->time;
    if (presence->role != role)
        list_move(&state->present[role], &presence->in_zone_state);
    presence->level = (uint8_t)level;
    presence->role = role;
    set_side(presence, side_of(presence, level));
    zone_state_touch(world, state);
}

void presence_update(struct world *world, struct presence *presence, enum level level)
{
    enum role role = presence->role;
    if ((exemption_of_presence(presence) == EXEMPT_NOT) == (role == ROLE_NONE)) {
        role = role == ROLE_NONE ? ROLE_DWELLING : ROLE_NONE;
        entity_mark_unsaved(world, presence->entity);
    }
    presence_set(world, presence, level, role);
}

void presence_free(struct world *world, struct presence *presence)
{
    presence_set(world, presence, LEVEL_OUTSIDE, ROLE_NONE);
    presence->state->sides[SIDE_NONE]--;
    presence->entity->warn_clearance = 0;
    list_remove(&presence->in_entity);
    list_remove(&presence->in_zone_state);
    population_count(world, 0, -1);
    pool_give(&world->engine->presence_pool, presence);
}

static void emit(struct world *world, struct event *event, enum level from, enum level to)
{
    event->type = to > from ? EVENT_ENTER : to < from ? EVENT_EXIT : EVENT_CHANGE;
    event->from = from;
    event->to = to;
    world_emit(world, event);
}

void presence_end(struct world *world, struct presence *presence, enum reason reason)
{
    struct event event = {
        .zone = presence->state->zone,
        .distance = presence_distance(world, presence),
        .relation = presence->relation,
        .reason = reason,
    };
    event_set_entity(&event, presence->entity);
    emit(world, &event, presence->level, LEVEL_OUTSIDE);
    if (presence->role == ROLE_INTRUDER && (reason == REASON_GONE || reason == REASON_TIMEOUT))
        presence->state->dropped_intruder = true;
    presence_free(world, presence);
}

/* Gives the test's events, if it has any. */
static void report(struct world *world, const struct presence *presence,
                   const struct zone_test *test, struct cause cause)
{
    bool is_change = cause.has_new_faction || test->relation != presence->relation;
    if (!test->peak && test->level == test->was && !is_change)
        return;
    struct event event = {
        .zone = test->zone,
        .distance = test->distance.high,
        .relation = test->relation,
        .reason = test->lost_anchor ? REASON_ANCHOR : cause.reason,
        .has_no_path = cause.has_no_path && test->level == LEVEL_OUTSIDE,
    };
    event_set_entity(&event, presence->entity);
    if (test->peak) {
        event.reason = REASON_CROSSED;
        emit(world, &event, test->was, test->peak);
        emit(world, &event, test->peak, test->level);
    } else {
        if (test->level == test->was && cause.reason != REASON_EDIT)
            event.reason = REASON_FACTION;
        emit(world, &event, test->was, test->level);
    }
    entity_mark_unsaved(world, presence->entity);
}

/* The highest priority among the zones that an entity is inside, before and after its step. */
struct shields {
    int64_t before, after;
};

static struct shields shields_of(const struct zone_test *tests, size_t count)
{
    struct shields shields = {PRIORITY_NONE, PRIORITY_NONE};
    for (const struct zone_test *test = tests; test < tests + count; test++) {
        if (test->was == LEVEL_INSIDE && test->zone->priority > shields.before)
            shields.before = test->zone->priority;
        if (test->level == LEVEL_INSIDE && test->zone->priority > shields.after)
            shields.after = test->zone->priority;
    }
    return shields;
}

/* The presence has its new relation, and its old role. */
static void count_crossing(const struct world *world, const struct presence *presence,
                           const struct zone_test *test, struct shields shields)
{
    const struct zone *zone = test->zone;
    struct zone_state *state = presence->state;
    bool is_shielded = shields.before > zone->priority && shields.after > zone->priority;
    bool has_dwelt = zone->dwell == 0 ||
                     (presence->role != ROLE_NONE && world->time - presence->since >= zone->dwell);
    if (!has_dwelt || exemption_of(zone, presence->relation, intern_text(presence->entity->kind),
                                   state->is_armed, is_shielded) != EXEMPT_NOT)
        return;
    trigger_keep_deeper(&state->deepest_crossing,
                        (struct trigger){presence->entity, test->peak, test->distance.high});
    state->crossed_count += test->level == LEVEL_OUTSIDE || shields.after > zone->priority;
    state->crossed_inside += test->peak == LEVEL_INSIDE;
}

static void apply(struct world *world, struct entity *entity, const struct zone_test *test,
                  struct cause cause, struct shields shields)
{
    const struct zone *zone = test->zone;
    struct presence *presence = test->presence;
    if (!presence)
        presence = presence_new(world, entity, zone_state_for(world, zone));
    report(world, presence, test, cause);
    presence->relation = test->relation;
    presence->is_shielded = shields.after > zone->priority;
    presence_keep_distance(presence, test->distance.high);
    if (test->peak)
        count_crossing(world, presence, test, shields);
    world->was_entered = true;
    if (test->level == LEVEL_OUTSIDE)
        presence_free(world, presence);
    else
        presence_update(world, presence, test->level);
}

bool presence_apply_would_do_nothing(const struct zone_test *tests, size_t count)
{
    int64_t shield = shields_of(tests, count).after;
    for (const struct zone_test *test = tests; test < tests + count; test++) {
        const struct presence *presence = test->presence;
        if (!presence || test->peak || test->level != test->was ||
            test->relation != presence->relation ||
            presence->is_shielded != (shield > test->zone->priority) ||
            (exemption_of_presence(presence) == EXEMPT_NOT) == (presence->role == ROLE_NONE) ||
            presence->side != side_of(presence, presence->level) ||
            list_is_empty(&presence->state->dirty) || presence->state->is_woken)
            return false;
    }
    return true;
}

void presence_apply(struct world *world, struct entity *entity, const struct zone_test *tests,
                    size_t count, struct cause cause)
{
    struct shields shields = shields_of(tests, count);
    bool updates_all = cause.relation_may_change || shields.before != shields.after;
    /* Exits, then crossings and changes, then enters. */
    for (int turn = -1; turn <= 1; turn++) {
        for (const struct zone_test *test = tests; test < tests + count; test++) {
            int direction = test->peak ? 0 : (test->level > test->was) - (test->level < test->was);
            if (direction == turn && (direction || test->peak || (test->presence && updates_all)))
                apply(world, entity, test, cause, shields);
        }
    }
}
