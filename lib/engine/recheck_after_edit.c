#include "lib/engine/recheck_after_edit.h"

#include "lib/engine/arming.h"
#include "lib/engine/follow.h"
#include "lib/engine/zone_state.h"
#include "lib/engine/zone_state_update.h"
#include "lib/geom/segment.h"

/* Returns false for a zone whose anchor is unknown. */
static bool is_placed(const struct world *world, const struct zone *zone,
                      struct placement *placement)
{
    *placement = PLACEMENT_FIXED;
    return !zone->follow || follow_placement(world, zone, placement);
}

static void include(struct world *world, const struct zone *zone)
{
    struct placement placement;
    if (!zone || !zone->outline || !is_placed(world, zone, &placement))
        return;
    struct recheck_area *area = &world->recheck;
    struct box box = box_grow(placement_reach(&placement, zone), LEVEL_SLACK);
    area->box = area->has_box ? box_union(area->box, box) : box;
    area->has_box = true;
}

/* The end of the step marks again those that some zone still follows. */
static void release_anchor(struct world *world, struct entity *entity)
{
    if (!entity || !entity->is_anchor)
        return;
    entity->is_anchor = false;
    entity_mark_unsaved(world, entity);
}

static void rebind(struct world *world, struct zone_state *state, const struct zone *zone)
{
    if (!zone || !zone->enabled || !text_equal(text_of(state->zone->owner), text_of(zone->owner))) {
        zone_state_close(world, state, REASON_EDIT);
        return;
    }
    struct placement placement;
    if (!is_placed(world, zone, &placement))
        zone_state_expel(world, state, REASON_EDIT);
    state->placement = placement;
    zone_state_rebind(world, state, zone);
}

void recheck_zone(struct world *world, const struct zone *old, const struct zone *new)
{
    world->has_new_zones = true;
    include(world, old);
    include(world, new);
    if (!old)
        return;
    if (old->follow)
        release_anchor(world, map_find(&world->entities, text_of(old->follow)));
    struct zone_state *state = zone_state_find(world, old);
    if (state)
        rebind(world, state, new);
}

void recheck_everyone(struct world *world)
{
    world->recheck.is_everywhere = world->has_new_zones = true;
}

void recheck_rebind_all(struct world *world)
{
    world->has_new_zones = true;
    arming_forget(world);
    if (world->has_anchors)
        LIST_EACH(link, &world->by_report)
            release_anchor(world, entity_by_report(link));
    world->has_anchors = false;
    LIST_EACH(link, &world->all_zone_states) {
        struct zone_state *state = CONTAINER_OF(link, struct zone_state, in_world);
        rebind(world, state, world_zones_zone(&world->in_force, state->zone->id));
    }
}
