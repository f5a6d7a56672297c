#include "lib/engine/edits/edit_dry_run.h"

#include "lib/config/lint_arming_and_capture.h"
#include "lib/config/lint_factions.h"
#include "lib/engine/edits/patched_zone.h"
#include "lib/engine/edits/zone_change_plan.h"

struct zone *edit_check_prepared_zone(const struct world_zones *in_force, const struct value *map,
                                      const struct prepared_shapes *shapes,
                                      struct problems *problems)
{
    if (shapes && (shapes->up != in_force->file->context.up || shapes->count != 1))
        shapes = NULL;
    struct zone_fields given;
    if ((shapes && !prepared_shapes_are_valid(shapes, problems)) ||
        !zone_fields_read_edit(&given, map, problems))
        return NULL;
    struct arena arena = {0};
    struct zone_change change = {.id = zone_fields_id(&given, &arena, problems).data};
    struct zone *zone = NULL;
    if (change.id && zone_change_set(&change, in_force, &given, shapes ? shapes->zones[0] : NULL,
                                     (struct edit_timing){.span = SPAN_THIS_RUN}, problems)) {
        /* With no edit left, it is a copy of the file's zone. */
        zone = change.zone ? change.zone
                           : patched_zone_build(
                                 &(struct zone_recipe){.file = in_force->file, .id = change.id});
        change.zone = NULL;
    }
    zone_change_free(&change);
    arena_free(&arena);
    return zone;
}

struct zone *edit_check_zone(const struct world_zones *in_force, const struct value *map,
                             struct problems *problems)
{
    return edit_check_prepared_zone(in_force, map, NULL, problems);
}

void edit_check_warn(const struct world_zones *in_force, const struct zone *zone,
                     struct problems *problems)
{
    faction_lint_zone(zone, world_zones_relations(in_force), &in_force->file->named, problems);
    lint_live_zone(zone, world_zones_relations(in_force), problems);
}
