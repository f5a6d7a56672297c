#include "lib/engine/explain.h"

#include <math.h>

#include "lib/engine/distance.h"
#include "lib/engine/path.h"
#include "lib/engine/who_counts.h"

struct inquiry {
    const struct world_view *view;
    const struct explain_question *question;
    const struct entity *entity;
    const struct zone *zone;
    struct buffer *text;
};

const char *why_name(enum why why)
{
    static const char *const names[] = {
        [WHY_UNKNOWN] = "unknown",   [WHY_DISABLED] = "disabled", [WHY_ANCHOR] = "anchor",
        [WHY_DISTANCE] = "distance", [WHY_HEIGHT] = "height",     [WHY_RELATION] = "relation",
        [WHY_KIND] = "kind",         [WHY_DISARMED] = "disarmed", [WHY_PRIORITY] = "priority",
        [WHY_DWELL] = "dwell",       [WHY_INTRUDER] = "intruder",
    };
    return names[why];
}

/* Rounded for a sentence, but never to 0 unless it is. */
static double shown(double number)
{
    return fabs(number) < 0.1 ? number : round(number * 10) / 10;
}

#define NUMBER "%.10g"

static bool may_see(const struct inquiry *inquiry, const struct zone *zone)
{
    const struct explain_question *question = inquiry->question;
    return !question->may_see || question->may_see(question->context, zone);
}

static void tell_refusals(const struct inquiry *inquiry)
{
    const struct refusals *refusals = inquiry->view->refusals;
    const struct rejection *rejection = refusals_find(refusals, inquiry->question->entity);
    double now = inquiry->question->now;
    if (rejection)
        buffer_format(inquiry->text, "; its row was rejected " NUMBER " s ago: %s",
                      round(now - rejection->at), row_fault_message(rejection->fault));
    else if (refusals->message)
        buffer_format(inquiry->text, "; a batch was refused " NUMBER " s ago: %s",
                      round(now - refusals->batch_at), refusals->message);
    else if (refusals->rows)
        buffer_format(inquiry->text,
                      "; a row, perhaps another's, was rejected " NUMBER " s ago: %s",
                      round(now - refusals->row_at), row_fault_message(refusals->row_fault));
}

static void tell_unknown(const struct inquiry *inquiry)
{
    const struct world_view *view = inquiry->view;
    buffer_format(inquiry->text, "No entity \"%.*s\" is known",
                  TEXT_ARGS(inquiry->question->entity));
    if (inquiry->question->may_see) {
        buffer_format(inquiry->text, " in these zones");
        return;
    }
    buffer_format(inquiry->text, " in world \"%s\"%s", view->name,
                  view->is_online    ? ""
                  : view->was_online ? ", which is offline"
                                     : ", from which no batch has been accepted");
    tell_refusals(inquiry);
}

/* The presence that matters most to an alarm, in `zone` or, if that is NULL, in any. */
static const struct presence *find_presence(const struct inquiry *inquiry, const struct zone *zone)
{
    const struct presence *best = NULL;
    LIST_EACH(link, &inquiry->entity->presences) {
        const struct presence *next = presence_of_entity(link);
        if (zone ? next->state->zone != zone : !may_see(inquiry, next->state->zone))
            continue;
        if (!best || next->role > best->role ||
            (next->role == best->role && next->level > best->level))
            best = next;
    }
    return best;
}

static const struct zone *find_nearest(const struct inquiry *inquiry)
{
    const struct world *world = inquiry->view->world;
    struct index_hits zones = {0};
    world_zones_list(&world->in_force, &zones);
    const struct zone *nearest = zones.found.count ? zones.found.items[0] : NULL;
    double least = INFINITY;
    for (size_t i = 0; i < zones.found.count; i++) {
        const struct zone *zone = zones.found.items[i];
        struct placement placement = PLACEMENT_FIXED;
        if (zone->follow) {
            struct zone_view state = query_zone(inquiry->view, zone);
            if (!state.is_placed || text_is(entity_id(inquiry->entity), zone->follow))
                continue;
            placement = state.placement;
        }
        struct point at = placement_local(&placement, entity_ground(world, inquiry->entity));
        if (outline_gap(zone->outline, at) >= least)
            continue;
        double distance = outline_distance(zone->outline, world->engine->options.kernel, at);
        if (distance < least) {
            least = distance;
            nearest = zone;
        }
    }
    free(zones.found.items);
    return nearest;
}

static void tell_entity(const struct inquiry *inquiry)
{
    struct text label = intern_repaired(inquiry->entity->label);
    buffer_format(inquiry->text, "\"%.*s\"", TEXT_ARGS(entity_id(inquiry->entity)));
    if (label.size)
        buffer_format(inquiry->text, " (%.*s)", TEXT_ARGS(label));
}

static void tell_place(const struct inquiry *inquiry, double distance)
{
    const struct zone *zone = inquiry->zone;
    buffer_format(inquiry->text, " is " NUMBER " %s zone \"%s\"", shown(fabs(distance)),
                  distance > 0 ? "outside" : "inside", zone->id);
    if (distance > 0 && zone->ring > 0)
        buffer_format(inquiry->text, ", whose band is " NUMBER " wide", zone->ring);
}

static void tell_no_path(const struct inquiry *inquiry)
{
    const struct entity *entity = inquiry->entity;
    if (!entity->had_no_path)
        return;
    const struct zone_file *file = inquiry->view->zones->file;
    buffer_format(inquiry->text, "; its last step, of " NUMBER,
                  shown(sqrt((double)entity->last_length_squared)));
    if (entity->last_seconds >= 0 && !entity->was_restored)
        buffer_format(inquiry->text, " in " NUMBER " s", shown(entity->last_seconds));
    buffer_format(inquiry->text, ", had no path and so crossed nothing%s",
                  entity->last_seconds < 0 ? ": it was listed as teleported"
                  : !paths_are_on(file)    ? ": max_speed is 0"
                  : entity->was_restored   ? ": it began before the daemon restarted"
                                           : "");
}

static void explain_outside(const struct inquiry *inquiry, const struct placement *placement,
                            struct explanation *answer)
{
    const struct world *world = inquiry->view->world;
    const struct kernel *kernel = world->engine->options.kernel;
    const struct zone *zone = inquiry->zone;
    struct path path = path_at_rest(world, inquiry->entity);
    struct point at = placement_local(placement, path.to);
    double height = path.to_height - placement->height;
    struct zone_test on_ground = level_of_newcomer(zone, at, NAN, kernel);
    answer->why = WHY_DISTANCE;
    answer->distance = on_ground.distance.high;
    tell_place(inquiry, answer->distance);
    if (on_ground.level == LEVEL_OUTSIDE) {
        tell_no_path(inquiry);
    } else if (level_of_newcomer(zone, at, height, kernel).level == LEVEL_OUTSIDE) {
        bool is_above = height > zone->height_max;
        answer->why = WHY_HEIGHT;
        buffer_format(inquiry->text, ", but its height of " NUMBER "%s is %s " NUMBER,
                      shown(height), zone->follow ? " over the anchor" : "",
                      is_above ? "above the zone's max of" : "below the zone's min of",
                      is_above ? zone->height_max : zone->height_min);
    } else {
        buffer_format(inquiry->text, ", but a limit of the daemon has kept it from entering");
    }
}

static void tell_relation(const struct inquiry *inquiry, enum relation relation)
{
    const struct zone *zone = inquiry->zone;
    struct text faction = intern_text(inquiry->entity->faction);
    if (name_set_has(&zone->allow, entity_id(inquiry->entity)))
        buffer_format(inquiry->text, "the zone's allow list makes it friendly");
    else if (faction.size)
        buffer_format(inquiry->text, "its faction \"%.*s\" is %s", TEXT_ARGS(faction),
                      relation_name(relation));
    else
        buffer_format(inquiry->text, "it has no faction, and so is %s", relation_name(relation));
    if (zone->owner)
        buffer_format(inquiry->text, " to the owner \"%s\"", zone->owner);
    else
        buffer_format(inquiry->text, " to a zone without an owner");
}

static void tell_kind(const struct inquiry *inquiry)
{
    struct text kind = intern_text(inquiry->entity->kind);
    if (!kind.size)
        buffer_format(inquiry->text, "it has no kind, and the zone counts only its kinds");
    else
        buffer_format(inquiry->text, "its kind \"%.*s\" is %s", TEXT_ARGS(kind),
                      name_set_has(&inquiry->zone->ignore_kinds, kind)
                          ? "in the zone's ignore_kinds"
                          : "not among the zone's kinds");
}

static void tell_disarmed(const struct inquiry *inquiry)
{
    const struct schedule *schedule = inquiry->zone->schedule;
    buffer_format(inquiry->text, "the zone is disarmed");
    if (!schedule)
        return;
    buffer_format(inquiry->text, " by the schedule \"%s\"", schedule->name);
    double wait = schedule_next_turn(schedule, inquiry->view->date) - inquiry->view->date;
    if (!isfinite(wait) || schedule_holds(schedule, inquiry->view->date))
        return;
    double minutes = ceil(wait / 60);
    buffer_format(inquiry->text, " for another ");
    if (minutes >= 60)
        buffer_format(inquiry->text, NUMBER " h ", floor(minutes / 60));
    buffer_format(inquiry->text, NUMBER " min", fmod(minutes, 60));
}

static void tell_shield(const struct inquiry *inquiry)
{
    const struct zone *shield = shield_of(inquiry->entity);
    if (shield && may_see(inquiry, shield))
        buffer_format(inquiry->text, "it is inside zone \"%s\", whose priority of %d is above %d",
                      shield->id, (int)shield->priority, (int)inquiry->zone->priority);
    else
        buffer_format(inquiry->text, "it is inside a zone whose priority is above %d",
                      (int)inquiry->zone->priority);
}

static enum why explain_present(const struct inquiry *inquiry, const struct presence *presence)
{
    enum exemption exemption = exemption_of_presence(presence);
    bool is_intruder = exemption == EXEMPT_NOT && presence->role == ROLE_INTRUDER;
    buffer_format(inquiry->text, is_intruder ? ", and " : ", but ");
    switch (exemption) {
    case EXEMPT_RELATION:
        tell_relation(inquiry, presence->relation);
        return WHY_RELATION;
    case EXEMPT_KIND:
        tell_kind(inquiry);
        return WHY_KIND;
    case EXEMPT_DISARMED:
        tell_disarmed(inquiry);
        return WHY_DISARMED;
    case EXEMPT_SHIELDED:
        tell_shield(inquiry);
        return WHY_PRIORITY;
    case EXEMPT_NOT:
        break;
    }
    if (is_intruder) {
        buffer_format(inquiry->text, "is an enemy and so an intruder%s; the open alarm has %zu",
                      presence->level == LEVEL_RING ? " in the band" : "",
                      presence->state->intruders);
        return WHY_INTRUDER;
    }
    buffer_format(inquiry->text, "has counted for " NUMBER " s of the zone's dwell of " NUMBER " s",
                  shown(inquiry->view->time - presence->since), inquiry->zone->dwell);
    return WHY_DWELL;
}

static void explain_at_zone(const struct inquiry *inquiry, struct explanation *answer)
{
    const struct zone *zone = inquiry->zone;
    const struct presence *presence = find_presence(inquiry, zone);
    struct zone_view state = query_zone(inquiry->view, zone);
    if (!zone->enabled) {
        answer->why = WHY_DISABLED;
        buffer_format(inquiry->text, " is outside zone \"%s\", which is disabled", zone->id);
    } else if (zone->follow && text_is(entity_id(inquiry->entity), zone->follow)) {
        answer->why = WHY_ANCHOR;
        buffer_format(inquiry->text, " is the anchor of zone \"%s\", so always outside it",
                      zone->id);
    } else if (zone->follow && !state.is_placed) {
        answer->why = WHY_ANCHOR;
        buffer_format(inquiry->text, " is outside zone \"%s\", whose anchor \"%s\" is unknown",
                      zone->id, zone->follow);
    } else if (presence) {
        answer->level = presence->level;
        answer->distance = presence_measure(inquiry->view->world, presence);
        tell_place(inquiry, answer->distance);
        answer->why = explain_present(inquiry, presence);
    } else {
        explain_outside(inquiry, &state.placement, answer);
    }
}

/* A later row that was rejected has left it where it was, which may be the whole story. */
static void tell_stale_position(const struct inquiry *inquiry)
{
    const struct world_view *view = inquiry->view;
    const struct rejection *rejection = refusals_find(view->refusals, inquiry->question->entity);
    double age = view->time - inquiry->entity->reported;
    if (rejection && age > 0 && !inquiry->question->may_see)
        buffer_format(inquiry->text,
                      "; that position is " NUMBER " s old, and its latest rejected row was " NUMBER
                      " s ago: %s",
                      shown(age), round(inquiry->question->now - rejection->at),
                      row_fault_message(rejection->fault));
}

struct explanation explain(const struct world_view *world, const struct explain_question *question,
                           struct buffer *text)
{
    struct explanation answer = {.zone = question->zone, .distance = NAN};
    struct inquiry inquiry = {world, question, NULL, question->zone, text};
    struct entity_view found = {0};
    if (query_entity(world, question->entity, &found))
        inquiry.entity = found.entity;
    const struct presence *presence = inquiry.entity ? find_presence(&inquiry, NULL) : NULL;
    if (!inquiry.entity || (question->may_see && !presence)) {
        tell_unknown(&inquiry);
    } else {
        if (!inquiry.zone)
            inquiry.zone = answer.zone = presence ? presence->state->zone : find_nearest(&inquiry);
        tell_entity(&inquiry);
        answer.why = WHY_DISTANCE;
        if (inquiry.zone)
            explain_at_zone(&inquiry, &answer);
        else
            buffer_format(text, " is in a world without zones");
        tell_stale_position(&inquiry);
    }
    buffer_format(text, ".");
    return answer;
}
