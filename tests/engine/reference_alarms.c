#include <math.h>
#include <stdlib.h>

#include "tests/engine/reference.h"

static struct spot ahead(const struct spot ends[2], double times)
{
    double climb = isnan(ends[0].height) ? 0 : ends[1].height - ends[0].height;
    return (struct spot){{ends[1].at.x + (ends[1].at.x - ends[0].at.x) * times,
                          ends[1].at.y + (ends[1].at.y - ends[0].at.y) * times},
                         ends[1].height + climb * times};
}

static void warn(struct reference *r, struct ref_entity *entity, size_t z)
{
    const struct spec_zone *zone = &r->spec.zones[z];
    double seconds = zone->parts[PART_WARN];
    struct spot ends[2];
    if (!seconds || !entity->exists || !entity->may_warn || entity->in[z].level != LEVEL_OUTSIDE ||
        !ref_would_count(r, entity, z) || ref_is_shielded(r, entity, z) ||
        (entity->warned[z].has_been && r->time - entity->warned[z].at < spec_repeat(zone)) ||
        !ref_line(r, entity, z, ends) ||
        !ref_peak(zone, ends[1], ahead(ends, seconds / entity->seconds)))
        return;
    double eta = 0;
    while (eta < seconds && !ref_peak(zone, ends[1], ahead(ends, eta / entity->seconds)))
        eta += 1.0 / 16;
    ref_tell(
        r, z, entity,
        (struct event){.type = EVENT_INBOUND, .eta = eta, .bearing = ref_bearing(r, entity, z)});
    entity->warned[z].has_been = true;
    entity->warned[z].at = r->time;
}

/* The level at which the entity counts for the alarm in this step. */
static enum level intrusion(const struct reference *r, const struct ref_entity *entity, size_t z)
{
    const struct ref_presence *presence = &entity->in[z];
    return presence->crossed               ? presence->crossed
           : ref_has_dwelt(r, presence, z) ? presence->level
                                           : LEVEL_OUTSIDE;
}

static void announce(struct reference *r, size_t z, enum event_type type)
{
    struct event event = {.type = type, .distance = INFINITY, .bearing = NAN};
    const struct ref_entity *named = NULL;
    enum level deepest = LEVEL_OUTSIDE;
    EACH_ENTITY(entity, r)
    {
        enum level level = intrusion(r, entity, z);
        bool is_new = entity->in[z].is_new || entity->in[z].crossed;
        entity->in[z].is_new = false;
        event.intruders += level != LEVEL_OUTSIDE;
        event.inside += level == LEVEL_INSIDE;
        if (level == LEVEL_OUTSIDE || level < deepest || (type == EVENT_ESCALATE && !is_new))
            continue;
        double d = ref_distance(r, entity, z);
        if (level == deepest && fabs(d - event.distance) < 1e-9) {
            named = NULL;
        } else if (level > deepest || d < event.distance) {
            named = entity;
            deepest = level;
            event.distance = d;
        }
    }
    if (named)
        event.bearing = ref_bearing(r, named, z);
    ref_tell(r, z, named, event);
    r->zones[z].announced = r->time;
}

static void clear(struct reference *r, size_t z, enum reason reason)
{
    struct ref_zone *zone = &r->zones[z];
    bool has_stayed = false;
    EACH_ENTITY(entity, r)
    {
        has_stayed |= entity->in[z].has_intruded;
        entity->in[z].has_intruded = false;
    }
    if (zone->is_open)
        ref_tell(r, z, NULL,
                 (struct event){.type = EVENT_CLEAR,
                                .reason = reason,
                                .has_stayed = has_stayed && reason == REASON_QUIET,
                                .has_vanished = zone->has_vanished && reason == REASON_QUIET});
    zone->is_open = zone->is_breached = zone->is_quiet = zone->has_vanished = false;
}

static void decide_alarm(struct reference *r, size_t z)
{
    struct ref_zone *zone = &r->zones[z];
    bool has_stayer = false, has_crosser = false, has_new = false;
    enum level deepest = LEVEL_OUTSIDE;
    EACH_ENTITY(entity, r)
    {
        struct ref_presence *presence = &entity->in[z];
        enum level level = ref_has_dwelt(r, presence, z) ? presence->level : LEVEL_OUTSIDE;
        presence->is_new = level && (presence->is_new || level > presence->as_intruder);
        presence->as_intruder = level;
        presence->has_intruded = level || (presence->has_intruded && presence->level);
        has_stayer |= level != LEVEL_OUTSIDE;
        has_crosser |= presence->crossed != LEVEL_OUTSIDE;
        has_new |= presence->is_new || presence->crossed;
        if (intrusion(r, entity, z) > deepest)
            deepest = intrusion(r, entity, z);
    }
    bool opens = deepest && !zone->is_open,
         breaches = deepest == LEVEL_INSIDE && !zone->is_breached;
    if (opens)
        announce(r, z, EVENT_ALARM);
    if (breaches)
        announce(r, z, EVENT_BREACH);
    if (!opens && !breaches && has_new &&
        r->time - zone->announced >= spec_repeat(&r->spec.zones[z]))
        announce(r, z, EVENT_ESCALATE);
    zone->is_open |= opens;
    zone->is_breached |= breaches;
    if (has_crosser || !zone->is_quiet) {
        zone->quiet_since = r->time;
        zone->has_vanished = zone->dropped_intruder && !has_crosser;
    }
    zone->is_quiet = zone->is_open && !has_stayer;
    if (zone->lost_anchor || !zone->is_armed)
        clear(r, z, zone->lost_anchor ? REASON_ANCHOR : REASON_DISARMED);
    else if (zone->is_quiet && r->time - zone->quiet_since >= r->spec.zones[z].parts[PART_HOLD])
        clear(r, z, REASON_QUIET);
    EACH_ENTITY(entity, r)
    entity->in[z].crossed = LEVEL_OUTSIDE;
}

/* In the order of their bytes. */
static const char *const factions[] = {"", "77", "blue", "green", "red", "stray"};

struct sides {
    size_t taken[COUNT_OF(factions)], attackers[COUNT_OF(factions)], defenders;
};

static struct sides take_sides(struct reference *r, size_t z)
{
    const double *parts = r->spec.zones[z].parts;
    const struct spec_capture *capture = &spec_captures[(int)parts[PART_CAPTURE]];
    const char *owner = parts[PART_OWNER] ? spec_factions[(int)parts[PART_OWNER] - 1] : "";
    struct sides sides = {0};
    EACH_ENTITY(entity, r)
    {
        const char *faction = entity->row.faction, *kind = entity->row.kind;
        if (!capture->min || entity->in[z].level != LEVEL_INSIDE || ref_is_shielded(r, entity, z) ||
            (parts[PART_IGNORED] && strcmp(kind, "tank") == 0) ||
            (capture->is_by_helis && strcmp(kind, "heli") != 0))
            continue;
        size_t f = 0;
        while (strcmp(factions[f], faction) != 0)
            f++;
        enum relation relation = entity->in[z].relation;
        bool is_listed = strcmp(faction, "red") == 0 || strcmp(faction, "green") == 0;
        sides.taken[f]++;
        sides.defenders += relation == RELATION_FRIENDLY;
        sides.attackers[f] +=
            *faction && strcmp(faction, owner) != 0 &&
            (capture->is_by_red_or_green ? is_listed && relation != RELATION_FRIENDLY
                                         : relation == RELATION_ENEMY);
    }
    return sides;
}

static void tell_control(struct reference *r, size_t z, enum control control,
                         const struct sides *sides)
{
    struct faction_count counts[COUNT_OF(factions)];
    struct event event = {.type = EVENT_CONTROL,
                          .control = control,
                          .faction = text_of(r->zones[z].capturer),
                          .counts = counts};
    for (size_t f = 0; f < COUNT_OF(factions); f++)
        if (sides->taken[f])
            counts[event.counts_size++] =
                (struct faction_count){text_of(factions[f]), sides->taken[f]};
    ref_tell(r, z, NULL, event);
}

static const char *decide_control(struct reference *r, size_t z, bool may_capture)
{
    struct ref_zone *zone = &r->zones[z];
    const struct spec_capture *capture = &spec_captures[(int)r->spec.zones[z].parts[PART_CAPTURE]];
    struct sides sides = take_sides(r, z);
    size_t attackers = 0;
    for (size_t f = 0; zone->is_armed && f < COUNT_OF(factions); f++)
        attackers += sides.attackers[f];
    const char *capturer = NULL;
    for (size_t f = 0; attackers && f < COUNT_OF(factions); f++)
        if (sides.attackers[f] == attackers && (int)attackers >= capture->min && !sides.defenders)
            capturer = factions[f];
    enum control control = capturer    ? CONTROL_CAPTURING
                           : attackers ? CONTROL_CONTESTED
                                       : CONTROL_HELD;
    if (control != zone->control || capturer != zone->capturer) {
        zone->control = control;
        zone->capturer = capturer;
        zone->capture_since = r->time;
        tell_control(r, z, control, &sides);
    }
    if (!capturer || !may_capture || r->time - zone->capture_since < capture->seconds)
        return NULL;
    tell_control(r, z, CONTROL_CAPTURED, &sides);
    zone->control = CONTROL_HELD;
    zone->capturer = NULL;
    return capturer;
}

const char *ref_decide(struct reference *r, size_t z, bool may_capture)
{
    EACH_ENTITY(entity, r)
    warn(r, entity, z);
    decide_alarm(r, z);
    r->zones[z].dropped_intruder = r->zones[z].lost_anchor = false;
    return decide_control(r, z, may_capture);
}

void ref_close(struct reference *r, size_t z, enum reason reason)
{
    clear(r, z, reason);
    decide_control(r, z, false);
}
