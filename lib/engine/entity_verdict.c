#include "lib/engine/entity_verdict.h"

#include <math.h>

#include "lib/engine/distance.h"
#include "lib/engine/entity.h"
#include "lib/engine/entity_limits.h"
#include "lib/engine/follower_levels.h"
#include "lib/engine/path.h"

/* What an entity's tests add up to. */
struct effect {
    size_t events;
    ptrdiff_t presences;
    bool is_stale; /* a zone has moved so far that the position stored may have another level */
};

static const struct follower *follower_of(const struct step *step, const struct zone *zone)
{
    return step->followers.list.count && zone->follow ? followers_find(&step->followers, zone)
                                                      : NULL;
}

static bool gives_event(const struct zone_test *test, struct cause cause)
{
    return test->peak || test->level != test->was || (test->was && cause.has_new_faction);
}

static void narrow_clearance(struct clearance *clearance, const struct zone_test *test, double room)
{
    clearance->to_others = lesser(clearance->to_others, greater(room, clearance->to_nearest));
    if (room < clearance->to_nearest)
        *clearance = (struct clearance){test->zone, room, clearance->to_others, test->level};
}

static struct effect judge(const struct step *step, const struct pending_move *pending,
                           struct zone_test *tests, struct verdict *verdict)
{
    const struct kernel *kernel = step->world->engine->options.kernel;
    struct effect effect = {0};
    for (size_t i = 0; i < pending->count; i++) {
        struct zone_test *test = &tests[i];
        const struct follower *follower = follower_of(step, test->zone);
        if (follower ? pending->reason == REASON_ANCHOR && !follower->has_moved
                     : !pending_seeks_fixed(pending)) {
            test->level = test->was;
        } else if (follower) {
            follow_judge(follower, pending->entity, &pending->path, pending->move != NULL, kernel,
                         test);
        } else {
            narrow_clearance(&verdict->clearance, test, level_judge(test, &pending->path, kernel));
        }
        effect.events += test->peak ? 2 : gives_event(test, verdict->cause);
        effect.presences += (test->level != LEVEL_OUTSIDE) - (test->was != LEVEL_OUTSIDE);
        verdict->is_in_follower |= follower && test->level != LEVEL_OUTSIDE;
        effect.is_stale |= follower && test->presence && test->presence->saved_room < 0;
    }
    return effect;
}

/* A new anchor has its room already; see verdict_admit_anchor(). */
static bool needs_room(const struct entity *entity)
{
    return entity->is_new ? !entity->is_anchor : entity->is_gone;
}

static enum row_fault limit_passed(const struct step *step, const struct pending_move *pending,
                                   struct effect effect)
{
    enum row_fault fault =
        population_check(step->world, needs_room(pending->entity), effect.presences);
    if (!fault && effect.events > 0 && pending->reason != REASON_EDIT &&
        step->events + effect.events > step->world->engine->options.limits.step_events)
        return ROW_OVER_EVENTS;
    return fault;
}

bool verdict_admit_anchor(struct step *step, struct move *move)
{
    if (!move->entity->is_new)
        return true;
    move->fault = population_check(step->world, 1, 0);
    step->has_refused_move |= move->fault != ROW_VALID;
    step_reserve(step, move->fault == ROW_VALID, 0);
    return move->fault == ROW_VALID;
}

bool verdict_refuse_early(struct step *step, struct move *move)
{
    if (move->entity->is_new && !move->entity->is_anchor)
        move->fault = population_check(step->world, 1, 0);
    step->has_refused_move |= move->fault != ROW_VALID;
    return move->fault != ROW_VALID;
}

bool verdict_refuse_partly_measured(struct step *step, const struct pending_move *pending,
                                    const struct zone_test *tests)
{
    const struct kernel *kernel = step->world->engine->options.kernel;
    /* Each zone is judged as if the entity were outside, so each presence may undo one of them. */
    size_t present = 0;
    LIST_EACH(link, &pending->entity->presences)
        present += !pending->entity->is_gone;
    size_t events = 0, entered = 0;
    for (size_t i = 0; i < pending->count - present && !pending->move->fault; i++) {
        struct zone_test test = tests[i];
        const struct follower *follower = follower_of(step, test.zone);
        if (follower) {
            follow_judge(follower, pending->entity, &pending->path, true, kernel, &test);
        } else {
            test.distance = outline_estimate(test.zone->outline, kernel, pending->path.to);
            level_judge(&test, &pending->path, kernel);
        }
        events += test.peak ? 2 : test.level != LEVEL_OUTSIDE;
        entered += test.level != LEVEL_OUTSIDE;
        struct effect least = {.events = events > 2 * present ? events - 2 * present : 0,
                               .presences = (ptrdiff_t)entered - (ptrdiff_t)present};
        pending->move->fault = limit_passed(step, pending, least);
    }
    return pending->move->fault != ROW_VALID;
}

static void enter_no_zone(struct zone_test *tests, size_t count, struct effect *effect)
{
    for (size_t i = 0; i < count; i++) {
        if (tests[i].presence)
            continue;
        effect->presences -= tests[i].level != LEVEL_OUTSIDE;
        effect->events -= tests[i].peak ? 2 : tests[i].level != LEVEL_OUTSIDE;
        tests[i].level = tests[i].peak = LEVEL_OUTSIDE;
    }
}

static bool row_changes_nothing(const struct move *move)
{
    const struct entity *entity = move->entity;
    const struct row *row = move->row;
    return move->is_same && row->pos[0] == entity->pos[0] && row->pos[1] == entity->pos[1] &&
           row->pos[2] == entity->pos[2] && row->has_height == entity->has_height &&
           row->heading == entity->heading;
}

/* The position stored must give the level stored, should the zones be looked at after a crash. A
 * move with no event keeps that true, unless the zones change or move too. */
static bool must_save(const struct pending_move *pending, struct cause cause, struct effect effect)
{
    const struct entity *entity = pending->entity;
    if (effect.is_stale || (cause.relation_may_change && !list_is_empty(&entity->presences)))
        return true;
    return pending->move && entity->is_anchor &&
           (entity->is_gone || !row_changes_nothing(pending->move));
}

void verdict_take_row(struct world *world, const struct verdict *verdict)
{
    struct entity *entity = verdict->entity;
    if (verdict->row) {
        entity->was_restored = entity->is_restored;
        (verdict->cause.relation_may_change ? entity_update : entity_move)(world, entity,
                                                                           verdict->row);
        entity->had_no_path = verdict->cause.has_no_path;
    }
    entity->is_in_follower = verdict->is_in_follower;
    if (!isnan(verdict->clearance.to_others))
        entity_set_clearance(entity, &verdict->clearance);
}

bool verdict_by_nearest_zone(const struct step *step, const struct move *move,
                             struct verdict *verdict)
{
    struct entity *entity = move->entity;
    const struct row *row = move->row;
    if (!entity->nearest || !move->is_same || row->has_height != entity->has_height)
        return false;
    double to_others = entity->others_clearance - sqrt(entity_offset_squared(entity, row));
    if (to_others <= 0)
        return false;
    const struct kernel *kernel = step->world->engine->options.kernel;
    struct path path;
    path_trace(step->world, entity, row, &path);
    struct zone_test test = {.zone = entity->nearest,
                             .distance =
                                 outline_estimate(entity->nearest->outline, kernel, path.to),
                             .was = entity->nearest_level};
    double room = level_judge(&test, &path, kernel);
    *verdict = (struct verdict){.entity = entity,
                                .row = row,
                                .clearance = {test.zone, room, to_others, test.level},
                                .cause.has_no_path = !path.has_line,
                                .is_in_follower = entity->is_in_follower};
    return test.level == test.was && !test.peak;
}

static enum relation relation_after(const struct world *world, const struct verdict *verdict,
                                    const struct zone_test *test)
{
    if (test->presence && (!verdict->cause.relation_may_change || test->lost_anchor))
        return test->presence->relation;
    const struct row *row = verdict->row;
    return world_zones_relation(&world->in_force, test->zone, entity_id(verdict->entity),
                                row && row->faction_size
                                    ? (struct text){row->faction, row->faction_size}
                                    : intern_text(row ? NULL : verdict->entity->faction));
}

/* Keeps the tests that concern a presence, measured for the events and alarms to come. */
static void keep_tests(struct step *step, const struct pending_move *pending,
                       const struct zone_test *tests, struct verdict *verdict)
{
    const struct kernel *kernel = step->world->engine->options.kernel;
    for (size_t i = 0; i < pending->count; i++) {
        if (!tests[i].presence && !tests[i].level && !tests[i].peak)
            continue;
        struct zone_test *test = ARRAY_ADD(&step->tests);
        *test = tests[i];
        const struct follower *follower = follower_of(step, test->zone);
        struct point at =
            follower ? placement_local(&follower->after, pending->path.to) : pending->path.to;
        test->distance.high = outline_distance(test->zone->outline, kernel, at);
        test->relation = (uint8_t)relation_after(step->world, verdict, test);
        verdict->count++;
    }
}

/* Most of those whom an edit reaches need only be saved, and that need not wait for its end. */
static bool applies_at_once(struct step *step, const struct verdict *verdict)
{
    if (verdict->cause.reason != REASON_EDIT || verdict->row || !verdict->count ||
        !presence_apply_would_do_nothing(&step->tests.items[verdict->first], verdict->count))
        return false;
    for (size_t i = verdict->first; i < step->tests.count; i++)
        presence_keep_distance(step->tests.items[i].presence, step->tests.items[i].distance.high);
    step->tests.count = verdict->first;
    verdict_take_row(step->world, verdict);
    entity_mark_unsaved(step->world, verdict->entity);
    return true;
}

void verdict_reach(struct step *step, const struct pending_move *pending, struct zone_test *tests)
{
    struct entity *entity = pending->entity;
    struct move *move = pending->move;
    struct verdict verdict = {
        .entity = entity,
        .row = move ? move->row : NULL,
        .clearance = {.to_nearest = INFINITY, .to_others = pending->clearance},
        .cause.reason = pending->reason,
        .cause.relation_may_change = move ? !move->is_same : pending->reason == REASON_EDIT,
        .cause.has_no_path = move && pending->reason != REASON_APPEARED && !pending->path.has_line,
        .first = step->tests.count,
    };
    verdict.cause.has_new_faction =
        move && !move->is_same &&
        !text_equal(intern_text(entity->faction),
                    (struct text){move->row->faction, move->row->faction_size});
    struct effect effect = judge(step, pending, tests, &verdict);

    enum row_fault fault = limit_passed(step, pending, effect);
    if (fault && move && !entity->is_anchor) {
        move->fault = fault;
        step->has_refused_move = true;
        follow_forget_room(entity);
        return;
    }
    if (fault) {
        enter_no_zone(tests, pending->count, &effect);
        verdict.clearance.to_others = -1;
    }
    verdict.must_save = must_save(pending, verdict.cause, effect);
    if (!effect.events && !verdict.must_save && !entity->is_gone) {
        verdict_take_row(step->world, &verdict);
        return;
    }
    if (effect.events || verdict.cause.relation_may_change)
        keep_tests(step, pending, tests, &verdict);
    if (applies_at_once(step, &verdict))
        return;
    step->events += effect.events;
    step_reserve(step, needs_room(entity), effect.presences);
    entity->has_verdict = true;
    *ARRAY_ADD(&step->verdicts) = verdict;
}

void verdict_apply_all(struct step *step)
{
    for (size_t i = 0; i < step->verdicts.count; i++) {
        const struct verdict *verdict = &step->verdicts.items[i];
        verdict->entity->has_verdict = false;
        verdict_take_row(step->world, verdict);
        if (verdict->must_save)
            entity_mark_unsaved(step->world, verdict->entity);
        if (verdict->count)
            presence_apply(step->world, verdict->entity, &step->tests.items[verdict->first],
                           verdict->count, verdict->cause);
    }
}
