#include "tests/engine/overlay.h"

#include <math.h>

static void copy_parts(struct plan_zone *to, const struct plan_zone *from, unsigned parts)
{
    for (enum part part = 0; part < PART_COUNT; part++)
        if (parts & 1U << part)
            to->parts[part] = from->parts[part];
    if (parts & 1U << PART_SHAPE)
        to->figure = from->figure;
    if (parts & 1U << PART_HEIGHT) {
        to->min = from->min;
        to->max = from->max;
    }
}

struct plan overlay_apply(const struct overlay *overlay, const struct plan *file)
{
    struct plan plan = *file;
    for (size_t i = 0; i < PLAN_ZONES; i++) {
        if (overlay->zones[i].hides_file || !file->zones[i].figure)
            plan.zones[i] =
                (struct plan_zone){.parts[PART_NAME] = -1, .min = -INFINITY, .max = INFINITY};
        copy_parts(&plan.zones[i], &overlay->zones[i].values, overlay->zones[i].given);
    }
    for (size_t owner = 0; owner <= PLAN_FACTIONS; owner++)
        for (size_t faction = 0; faction < PLAN_FACTIONS; faction++)
            if (overlay->lists[owner][faction])
                plan.lists[owner][faction] = overlay->lists[owner][faction];
    return plan;
}

void overlay_edit(struct overlay *overlay, const struct overlay *seen, const struct plan *file,
                  const struct act *act)
{
    struct overlay_zone *zone = &overlay->zones[act->zone];
    if (act->type == ACT_RELATION) {
        overlay->lists[act->owner][act->faction] = act->relation;
    } else if (act->type == ACT_DELETE) {
        *zone = (struct overlay_zone){.hides_file = file->zones[act->zone].figure != NULL};
    } else {
        if (!overlay_apply(seen, file).zones[act->zone].figure)
            *zone = (struct overlay_zone){.hides_file = seen->zones[act->zone].hides_file};
        copy_parts(&zone->values, &act->values, act->given);
        zone->given = (zone->given | act->given) & ~act->taken;
    }
}
