#include "lib/engine/who_counts.h"

static bool admits_kind(const struct zone *zone, const struct name_set *kinds, struct text kind)
{
    return (kinds->count == 0 || name_set_has(kinds, kind)) &&
           !name_set_has(&zone->ignore_kinds, kind);
}

enum exemption exemption_of(const struct zone *zone, enum relation relation, struct text kind,
                            bool is_armed, bool is_shielded)
{
    if (relation != RELATION_ENEMY)
        return EXEMPT_RELATION;
    if (!admits_kind(zone, &zone->kinds, kind))
        return EXEMPT_KIND;
    if (!is_armed)
        return EXEMPT_DISARMED;
    return is_shielded ? EXEMPT_SHIELDED : EXEMPT_NOT;
}

enum exemption exemption_of_presence(const struct presence *presence)
{
    return exemption_of(presence->state->zone, presence->relation,
                        intern_text(presence->entity->kind), presence->state->is_armed,
                        presence->is_shielded);
}

enum side side_of(const struct presence *presence, enum level level)
{
    const struct zone *zone = presence->state->zone;
    const struct capture *capture = zone->capture;
    if (!capture || level != LEVEL_INSIDE || presence->is_shielded ||
        !admits_kind(zone, &capture->kinds, intern_text(presence->entity->kind)))
        return SIDE_NONE;
    if (presence->relation == RELATION_FRIENDLY)
        return SIDE_DEFENDER;
    struct text faction = intern_text(presence->entity->faction);
    bool may_take = capture->by.count ? name_set_has(&capture->by, faction)
                                      : presence->relation == RELATION_ENEMY;
    /* Only a name can become the owner. */
    return may_take && text_is_name(faction) && !text_is(faction, zone->owner) ? SIDE_ATTACKER
                                                                               : SIDE_ONLOOKER;
}

const struct zone *shield_of(const struct entity *entity)
{
    const struct zone *highest = NULL;
    LIST_EACH(link, &entity->presences) {
        const struct presence *presence = presence_of_entity(link);
        const struct zone *zone = presence->state->zone;
        if (presence->level == LEVEL_INSIDE && (!highest || zone->priority > highest->priority))
            highest = zone;
    }
    return highest;
}
