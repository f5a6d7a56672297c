#include "lib/engine/step_stages.h"

#include <math.h>

#include "lib/engine/entity.h"
#include "lib/engine/entity_verdict.h"
#include "lib/engine/follow.h"
#include "lib/engine/inbound_warnings.h"
#include "lib/engine/match_rows.h"
#include "lib/engine/measure_entities.h"
#include "lib/engine/premeasure_distances.h"
#include "lib/engine/state/changes.h"
#include "lib/engine/zone_state_update.h"

/* An entity whose clearance does not reach the area is neither in it nor misled about it. */
static bool is_reached(const struct world *world, const struct entity *entity)
{
    if (world->recheck.is_everywhere)
        return true;
    const double center[] = {entity->center[0], entity->center[1], entity->center[2]};
    struct point at = ground_of(entity->clearance_squared < 0 ? entity->pos : center,
                                entity->has_height, world->in_force.file->context.up);
    struct box box = world->recheck.box;
    double x = fmax(0, fmax(box.min.x - at.x, at.x - box.max.x));
    double y = fmax(0, fmax(box.min.y - at.y, at.y - box.max.y));
    return x * x + y * y <= fmax(0, entity->clearance_squared);
}

static bool queue_edited(struct step *step)
{
    struct world *world = step->world;
    if (world->recheck.is_everywhere || world->recheck.has_box) {
        /* A reload begins a step in every world, and the later ones wait their turn here. */
        if (world->entities.count && step->cursor++ == 0 && step_should_pause(step, 0))
            return false;
        LIST_EACH(link, &world->by_report)
            if (is_reached(world, entity_by_report(link)))
                *ARRAY_ADD(&step->rowless) = entity_by_report(link);
    }
    return true;
}

static void drop_overdue(struct world *world)
{
    LIST_EACH(link, &world->by_report) {
        if (!entity_is_overdue(world, entity_by_report(link)))
            return;
        entity_drop(world, entity_by_report(link), REASON_TIMEOUT);
    }
}

/* Ticks pass over a world on a game's clock, unless someone is in a zone that keeps real hours. */
static void plan_ticks(struct world *world)
{
    if (world->clock != WORLD_CLOCK_OWN &&
        (world->has_own_date || list_is_empty(&world->scheduled)))
        list_remove(&world->in_ticking);
    else if (list_is_empty(&world->in_ticking))
        list_insert(&world->engine->ticking, &world->in_ticking);
}

static bool apply(struct step *step)
{
    struct world *world = step->world;
    step_unreserve(step);
    world->recheck = (struct recheck_area){0};
    world->is_unsaved |= step->has_paused;
    zone_states_turn_schedules(world);
    for (size_t i = 0; i < step->gone.count; i++) {
        struct entity *entity = step->gone.items[i];
        (step_has_row(step, entity) ? entity_withdraw : entity_drop)(world, entity, REASON_GONE);
    }
    follow_move_states(step);
    verdict_apply_all(step);
    follow_place_new_states(step);
    /* A warning refers to its move, whose entity the next call may free. */
    inbound_check(step);
    rows_conclude(step);
    if (step->drops_overdue)
        drop_overdue(world);
    inbound_announce(step);
    zone_states_conclude(world,
                         world->engine->nesting || world->is_restoring ? NULL : &step->captured);
    if (step->result)
        refusals_note_rows(&world->refusals, &step->batch, step->result, step->now);
    plan_ticks(world);
    changes_write_step(world);
    return true;
}

static int compare_captured(const void *a, const void *b)
{
    uint64_t first = ((const struct captured_zone *)a)->order;
    uint64_t second = ((const struct captured_zone *)b)->order;
    return (first > second) - (first < second);
}

static bool change_owners(struct step *step)
{
    if (step->captured.list.count == 0)
        return true;
    qsort(step->captured.list.items, step->captured.list.count, sizeof *step->captured.list.items,
          compare_captured);
    step_suspend(step);
    for (size_t i = 0; i < step->captured.list.count; i++) {
        struct captured_zone *zone = &step->captured.list.items[i];
        struct zone_state *state = map_find(&step->world->zone_states, text_of(zone->id));
        if (state)
            state->awaits_owner = false;
        step->world->engine->capture(step->world, zone->id, text_of(zone->faction), zone->lasting,
                                     step->now);
        free(zone->id);
        free(zone->faction);
    }
    step->captured.list.count = 0;
    step_resume(step);
    return true;
}

step_stage_fn *const stages_of_batch[] = {
    rows_match, follow_place,  evaluate_rows, follow_queue_swept, evaluate_swept, premeasure_due,
    apply,      change_owners, NULL,
};

step_stage_fn *const stages_of_edit[] = {
    queue_edited, follow_place, evaluate_edited, premeasure_due, apply, change_owners, NULL,
};
