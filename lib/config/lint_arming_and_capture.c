#include "lib/config/lint_arming_and_capture.h"

#include <math.h>

/* A following zone is probably in world coordinates if its anchor lies outside it by this many of
 * its own radii. */
#define FAR_FROM_ANCHOR_RATIO 5

static bool ignores_all(const struct zone *zone, const struct name_set *kinds)
{
    bool all = kinds->count > 0;
    for (size_t i = 0; all && i < kinds->count; i++)
        all = name_set_has(&zone->ignore_kinds, text_of(kinds->names[i]));
    return all;
}

static bool has_attacker(const struct zone *zone, struct relations relations)
{
    const struct name_set *by = &zone->capture->by;
    for (size_t i = 0; i < by->count; i++)
        if (!text_is(text_of(zone->owner), by->names[i]) &&
            relations_find(relations, text_of(zone->owner), text_of(by->names[i])) !=
                RELATION_FRIENDLY)
            return true;
    return zone->deny.count > 0 ||
           (by->count == 0 && relations_have_enemy(relations, text_of(zone->owner)));
}

/* Returns NULL if it can be. */
static const char *why_never_captured(const struct zone *zone, struct relations relations)
{
    if (!zone->armed)
        return "it is not armed";
    if (ignores_all(zone, &zone->capture->kinds))
        return "each of the capture's kinds is in ignore_kinds";
    if (has_attacker(zone, relations))
        return NULL;
    return zone->capture->by.count > 0
               ? "each faction in `by` is its owner or a friend"
               : "it has no enemy; list who may take it in the capture's `by`";
}

void lint_live_zone(const struct zone *zone, struct relations relations, struct problems *problems)
{
    if (!zone->enabled)
        return;
    if (zone->schedule && schedule_never_holds(zone->schedule))
        problems_warn(problems, zone->place,
                      "it can never be armed: schedule \"%s\" has no span with a day",
                      zone->schedule_name);
    if (ignores_all(zone, &zone->kinds))
        problems_warn(problems, zone->place,
                      "it can never alarm: each of its kinds is in ignore_kinds");
    const char *cause = zone->capture ? why_never_captured(zone, relations) : NULL;
    if (cause)
        problems_warn(problems, zone->place, "it can never be captured: %s", cause);
    struct disc disc = outline_disc(zone->outline);
    double away = hypot(disc.center.x, disc.center.y);
    if (zone->follow && away > FAR_FROM_ANCHOR_RATIO * (disc.radius + zone->ring))
        problems_warn(problems, zone->place,
                      "it lies %.6g from \"%s\", which it follows; its shape is given about that "
                      "entity, at [0, 0]",
                      away, zone->follow);
}
