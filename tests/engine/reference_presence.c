#include <math.h>

#include "tests/engine/reference.h"

struct spot ref_spot(const struct reference *r, const struct row *row)
{
    bool is_y_up = r->spec.up == UP_Y;
    return (struct spot){{row->pos[0], row->pos[row->has_height && is_y_up ? 2 : 1]},
                         row->has_height ? row->pos[is_y_up ? 1 : 2] : NAN};
}

static double heading_of(const struct reference *r, size_t z)
{
    return r->spec.zones[z].parts[PART_FOLLOW] > SPEC_ROTATES ? r->zones[z].anchor.heading : 0;
}

/* From an anchor's row, and turned back by the zone's present heading. */
static struct spot offset_from(const struct reference *r, size_t z, const struct row *anchor,
                               const struct row *row)
{
    struct spot spot = ref_spot(r, row), origin = ref_spot(r, anchor);
    if (ref_anchor_of(&r->spec.zones[z]) < 0)
        return spot;
    double heading = heading_of(r, z), c = cos(heading * M_PI / 180), s = sin(heading * M_PI / 180);
    if (fmod(heading, 90) == 0) {
        c = round(c);
        s = round(s);
    }
    double x = spot.at.x - origin.at.x, y = spot.at.y - origin.at.y;
    return (struct spot){{x * c - y * s, x * s + y * c}, spot.height - origin.height};
}

static struct spot local(const struct reference *r, const struct ref_entity *entity, size_t z)
{
    return offset_from(r, z, &r->zones[z].anchor, &entity->row);
}

double ref_distance(const struct reference *r, const struct ref_entity *entity, size_t z)
{
    return figure_distance(r->spec.zones[z].figure, local(r, entity, z).at);
}

static struct point centroid(const struct figure *figure)
{
    struct point center = figure->shape.center, sum = {0, 0};
    if (figure->shape.form != ZONE_POLYGON)
        return center;
    double area = 0;
    for (size_t ring = 0; ring < 2; ring++) {
        const struct point *points = figure->points + ring * figure->outline_count;
        size_t count = ring ? figure->hole_count : figure->outline_count;
        for (size_t i = 0; i < count; i++) {
            struct point a = {points[i].x - center.x, points[i].y - center.y};
            struct point b = {points[(i + 1) % count].x - center.x,
                              points[(i + 1) % count].y - center.y};
            /* Both rings go round the centre, so each triangle is wholly of its ring. */
            double triangle = fabs(a.x * b.y - a.y * b.x) * (ring ? -1 : 1);
            area += triangle;
            sum = (struct point){sum.x + triangle * (a.x + b.x), sum.y + triangle * (a.y + b.y)};
        }
    }
    return (struct point){center.x + sum.x / (3 * area), center.y + sum.y / (3 * area)};
}

/* NaN too near the centroid to tell. */
double ref_bearing(const struct reference *r, const struct ref_entity *entity, size_t z)
{
    struct point at = local(r, entity, z).at, center = centroid(r->spec.zones[z].figure);
    double x = at.x - center.x, y = at.y - center.y;
    return hypot(x, y) < 0.01 ? NAN : atan2(x, y) * 180 / M_PI + heading_of(r, z);
}

void ref_tell(struct reference *r, size_t z, const struct ref_entity *entity, struct event event)
{
    const double *parts = r->spec.zones[z].parts;
    char id[] = {'z', (char)('0' + z), 0};
    char name[] = {'n', (char)('0' + (int)parts[PART_NAME]), 0}, value[] = {'v', name[1], 0};
    event.zone = &(struct zone){
        .id = id,
        .owner = parts[PART_OWNER] ? spec_factions[(int)parts[PART_OWNER] - 1] : NULL,
        .name = parts[PART_NAME] < 0 ? NULL : name,
        .meta = &(struct meta_pair){"key", value},
        .meta_count = parts[PART_NAME] >= 0,
    };
    event.world = "w";
    event.time = r->time;
    if (entity) {
        event.entity = text_of(entity->id);
        event.faction = text_of(entity->row.faction);
        event.kind = text_of(entity->row.kind);
        event.label = text_of(entity->row.label);
        event.pos = entity->row.pos;
        event.pos_count = entity->row.has_height ? 3 : 2;
        event.distance = ref_distance(r, entity, z);
    }
    log_add(&r->log, &event);
}

static void set_level(struct reference *r, struct ref_entity *entity, size_t z, enum level to,
                      enum reason reason)
{
    struct ref_presence *presence = &entity->in[z];
    enum event_type type = to > presence->level   ? EVENT_ENTER
                           : to < presence->level ? EVENT_EXIT
                                                  : EVENT_CHANGE;
    ref_tell(r, z, entity,
             (struct event){.type = type,
                            .from = presence->level,
                            .to = to,
                            .relation = presence->relation,
                            .reason = reason,
                            .has_no_path = to == LEVEL_OUTSIDE && entity->has_row &&
                                           entity->existed && !entity->has_path});
    presence->level = to;
}

enum relation ref_relation(const struct reference *r, const struct ref_entity *entity, size_t z)
{
    const struct spec *spec = &r->spec;
    int owner = (int)spec->zones[z].parts[PART_OWNER] - 1, faction = -1;
    for (int i = 0; i < SPEC_FACTIONS; i++)
        if (strcmp(spec_factions[i], entity->row.faction) == 0)
            faction = i;
    if (spec->zones[z].parts[PART_GUEST] == (double)(entity - r->entities + 1))
        return RELATION_FRIENDLY;
    if (spec->zones[z].parts[PART_OUTLAW] == (double)(entity - r->entities + 1))
        return RELATION_ENEMY;
    if (owner >= 0 && faction >= 0 && spec->lists[owner][faction])
        return spec->lists[owner][faction];
    if (owner >= 0 && owner == faction)
        return RELATION_FRIENDLY;
    if (faction >= 0 && spec->lists[SPEC_ANY][faction])
        return spec->lists[SPEC_ANY][faction];
    if (owner >= 0 && spec->others[owner])
        return spec->others[owner];
    return spec->others[SPEC_ANY] ? spec->others[SPEC_ANY] : RELATION_NEUTRAL;
}

/* Whether the zone has a place, and the entity is not its anchor. */
static bool can_hold(const struct reference *r, const struct ref_entity *entity, size_t z)
{
    int anchor = ref_anchor_of(&r->spec.zones[z]);
    return ref_is_active(&r->spec.zones[z]) &&
           (anchor < 0 || (r->entities[anchor].exists && entity != &r->entities[anchor]));
}

enum level ref_level(const struct reference *r, const struct ref_entity *entity, size_t z)
{
    if (!can_hold(r, entity, z))
        return LEVEL_OUTSIDE;
    const struct spec_zone *zone = &r->spec.zones[z];
    enum level was = entity->in[z].level;
    double ring = zone->parts[PART_RING], margin = zone->parts[PART_MARGIN];
    double wider = was == LEVEL_OUTSIDE ? 0 : margin, h = local(r, entity, z).height;
    if (h < zone->min - wider || h > zone->max + wider)
        return LEVEL_OUTSIDE;
    double d = ref_distance(r, entity, z);
    if (d <= 0 || (was == LEVEL_INSIDE && d <= margin))
        return LEVEL_INSIDE;
    if (ring > 0 && (d <= ring || (was != LEVEL_OUTSIDE && d <= ring + margin)))
        return LEVEL_RING;
    return LEVEL_OUTSIDE;
}

enum level ref_peak(const struct spec_zone *zone, struct spot from, struct spot to)
{
    struct point ends[2] = {from.at, to.at}, a = ends[0], b = ends[1];
    double heights[2] = {from.height, to.height};
    if (!isnan(from.height) && !isnan(to.height)) {
        if (fmax(heights[0], heights[1]) < zone->min || fmin(heights[0], heights[1]) > zone->max)
            return LEVEL_OUTSIDE;
        for (size_t i = 0; i < 2; i++) {
            double allowed = fmin(fmax(heights[i], zone->min), zone->max);
            if (allowed == heights[i])
                continue;
            double share = (allowed - heights[0]) / (heights[1] - heights[0]);
            ends[i] = (struct point){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)};
        }
    }
    double d = figure_approach(zone->figure, ends[0], ends[1]);
    return d <= 0 ? LEVEL_INSIDE : d <= zone->parts[PART_RING] ? LEVEL_RING : LEVEL_OUTSIDE;
}

static bool went_straight(const struct ref_entity *entity)
{
    return entity->existed && (entity->has_path || !entity->has_row);
}

bool ref_line(const struct reference *r, const struct ref_entity *entity, size_t z,
              struct spot ends[2])
{
    int index = ref_anchor_of(&r->spec.zones[z]);
    const struct ref_entity *anchor = index < 0 ? entity : &r->entities[index];
    if (!can_hold(r, entity, z) || r->spec.max_speed == 0 || !went_straight(entity) ||
        !went_straight(anchor))
        return false;
    ends[0] = offset_from(r, z, &anchor->before, &entity->before);
    ends[1] = local(r, entity, z);
    return true;
}

bool ref_is_shielded(const struct reference *r, const struct ref_entity *entity, size_t z)
{
    for (size_t other = 0; other < SPEC_ZONES; other++)
        if (entity->in[other].level == LEVEL_INSIDE &&
            r->spec.zones[other].parts[PART_PRIORITY] > r->spec.zones[z].parts[PART_PRIORITY])
            return true;
    return false;
}

/* Shields aside. */
bool ref_would_count(const struct reference *r, const struct ref_entity *entity, size_t z)
{
    const double *parts = r->spec.zones[z].parts;
    return ref_relation(r, entity, z) == RELATION_ENEMY && r->zones[z].is_armed &&
           (!parts[PART_KIND] || strcmp(entity->row.kind, "heli") == 0) &&
           (!parts[PART_IGNORED] || strcmp(entity->row.kind, "tank") != 0);
}

bool ref_has_dwelt(const struct reference *r, const struct ref_presence *presence, size_t z)
{
    return presence->counts && r->time - presence->since >= r->spec.zones[z].parts[PART_DWELL];
}

/* Returns the peak of its crossing, if it makes one. */
static enum level judge_level(struct reference *r, struct ref_entity *entity, size_t z,
                              enum reason reason)
{
    struct ref_presence *presence = &entity->in[z];
    if (r->zones[z].lost_anchor) {
        ref_leave(r, entity, z, REASON_ANCHOR);
        return LEVEL_OUTSIDE;
    }
    enum level level = ref_level(r, entity, z);
    struct spot ends[2];
    enum level peak = reason != REASON_EDIT && ref_line(r, entity, z, ends)
                          ? ref_peak(&r->spec.zones[z], ends[0], ends[1])
                          : LEVEL_OUTSIDE;
    enum relation before = presence->relation;
    presence->relation = ref_relation(r, entity, z);
    bool new_faction = entity->has_row && entity->existed &&
                       strcmp(entity->before.faction, entity->row.faction) != 0;
    if (peak > level && peak > presence->level) {
        set_level(r, entity, z, peak, REASON_CROSSED);
        set_level(r, entity, z, level, REASON_CROSSED);
        return peak;
    }
    if (level != presence->level)
        set_level(r, entity, z, level, reason);
    else if (level != LEVEL_OUTSIDE && (new_faction || before != presence->relation))
        set_level(r, entity, z, level, reason == REASON_EDIT ? REASON_EDIT : REASON_FACTION);
    return LEVEL_OUTSIDE;
}

void ref_judge(struct reference *r, struct ref_entity *entity, unsigned zones, enum reason reason)
{
    bool was_shielded[SPEC_ZONES];
    enum level peaks[SPEC_ZONES] = {0};
    for (size_t z = 0; z < SPEC_ZONES; z++)
        was_shielded[z] = ref_is_shielded(r, entity, z);
    for (size_t z = 0; z < SPEC_ZONES; z++)
        if (zones & 1U << z && ref_is_active(&r->spec.zones[z]))
            peaks[z] = judge_level(r, entity, z, reason);
    for (size_t z = 0; z < SPEC_ZONES; z++) {
        struct ref_presence *presence = &entity->in[z];
        bool is_shielded = ref_is_shielded(r, entity, z);
        bool would_count = (peaks[z] || presence->level) && ref_would_count(r, entity, z);
        if (peaks[z] && would_count && !(was_shielded[z] && is_shielded) &&
            (r->spec.zones[z].parts[PART_DWELL] == 0 || ref_has_dwelt(r, presence, z)))
            presence->crossed = peaks[z];
        if (!presence->counts)
            presence->since = r->time;
        presence->counts = would_count && !is_shielded && presence->level != LEVEL_OUTSIDE;
    }
}

void ref_leave(struct reference *r, struct ref_entity *entity, size_t z, enum reason reason)
{
    if (entity->in[z].level != LEVEL_OUTSIDE)
        set_level(r, entity, z, LEVEL_OUTSIDE, reason);
    if (entity->in[z].as_intruder && (reason == REASON_GONE || reason == REASON_TIMEOUT))
        r->zones[z].dropped_intruder = true;
    entity->in[z] = (struct ref_presence){0};
}
