/* Zones in which an enemy that stays at home would hold the alarm for ever. */
#include <stdlib.h>

#include "lib/config/faction_views.h"
#include "lib/config/review.h"

/* The first owners have an index each, so that a pile of friendly zones is never searched; any
 * further owners share the last. */
enum { CAMPS_MAX = 32 };

/* Work is counted, in units of roughly a nanosecond, so that the result never depends on time. */
enum { WORK_FOR_HIT = 5, WORK_FOR_RELATION = 100, WORK_FOR_DISTANCE = 100 };
#define WORK_MAX 1000000000

struct camp {
    struct text owner; /* absent for the shared one */
    bool is_listed;    /* whether any list of enemies names one of its owners */
    ARRAY(struct index_entry) entries;
    struct index *index;
};

struct survey {
    const struct zone_file *file;
    const struct kernel *kernel;
    struct camp camps[CAMPS_MAX];
    size_t camp_count;
    struct index_hits hits;
    uint64_t work;
};

static struct camp *camp_for(struct survey *survey, struct text owner)
{
    for (size_t i = 0; i < survey->camp_count; i++)
        if (text_equal(survey->camps[i].owner, owner))
            return &survey->camps[i];
    if (survey->camp_count < CAMPS_MAX - 1)
        survey->camps[survey->camp_count].owner = owner;
    if (survey->camp_count < CAMPS_MAX)
        survey->camp_count++;
    return &survey->camps[survey->camp_count - 1];
}

static size_t count_points(const struct outline *outline)
{
    size_t count = 0, points = 0;
    const struct ring *rings = outline_rings(outline, &count);
    for (size_t i = 0; i < count; i++)
        points += rings[i].count;
    return points;
}

/* 1 if the zone lies to the left of the ring's edges, and -1 if to the right. */
static double inner_side(struct ring ring, bool is_hole)
{
    struct point origin = ring.points[0];
    double area = 0;
    for (size_t i = 1; i + 1 < ring.count; i++)
        area += (ring.points[i].x - origin.x) * (ring.points[i + 1].y - origin.y) -
                (ring.points[i].y - origin.y) * (ring.points[i + 1].x - origin.x);
    return (area > 0) != is_hole ? 1 : -1;
}

/* Whether an edge of `walked`, or only its first, comes nearer than `reach` to `other`. Each edge
 * is moved a hair inward and trimmed, so that zones which only share a border do not overlap. */
static bool edge_is_within(struct survey *survey, const struct outline *walked, bool first_only,
                           const struct outline *other, double reach)
{
    size_t count = 0, work = WORK_FOR_DISTANCE + count_points(other) / KERNEL_LANES;
    const struct ring *rings = outline_rings(walked, &count);
    for (size_t i = 0; i < count; i++) {
        double shift = 1e-7 * inner_side(rings[i], i > 0), trim = 1e-4;
        survey->work += rings[i].count;
        for (size_t j = 0; j < rings[i].count && survey->work < WORK_MAX; j++) {
            struct point a = rings[i].points[j], b = rings[i].points[(j + 1) % rings[i].count];
            struct point d = {b.x - a.x, b.y - a.y};
            a = (struct point){a.x + trim * d.x - shift * d.y, a.y + trim * d.y + shift * d.x};
            b = (struct point){b.x - trim * d.x - shift * d.y, b.y - trim * d.y + shift * d.x};
            survey->work += work;
            if (outline_path_distance(other, survey->kernel, a, b, reach) <= reach)
                return true;
            if (first_only)
                return false;
        }
    }
    return false;
}

static bool are_within(struct survey *survey, const struct outline *a, const struct outline *b,
                       double reach)
{
    size_t points = count_points(a), other_points = count_points(b);
    if (points > other_points)
        return are_within(survey, b, a, reach);
    if (points == 0) {
        struct disc circle = outline_disc(a);
        survey->work += WORK_FOR_DISTANCE + other_points / KERNEL_LANES;
        return outline_distance(b, survey->kernel, circle.center) < circle.radius + reach;
    }
    /* If no edge of the simpler one is near the other, that may still lie wholly inside it. */
    return edge_is_within(survey, a, false, b, reach) || edge_is_within(survey, b, true, a, reach);
}

static bool is_hostile(struct survey *survey, const struct zone *zone, struct text faction)
{
    survey->work += WORK_FOR_RELATION;
    return factions_relation(survey->file->factions, text_of(zone->owner), faction) ==
           RELATION_ENEMY;
}

static bool may_meet(const struct zone *zone, const struct zone *home)
{
    if (home == zone || home->height_min > zone->height_max || home->height_max < zone->height_min)
        return false;
    struct box a = box_grow(outline_box(zone->outline), zone->ring), b = outline_box(home->outline);
    return a.min.x < b.max.x && b.min.x < a.max.x && a.min.y < b.max.y && b.min.y < a.max.y;
}

static bool is_menace(struct survey *survey, const struct zone *zone, const struct zone *home)
{
    return may_meet(zone, home) && is_hostile(survey, zone, text_of(home->owner)) &&
           are_within(survey, zone->outline, home->outline, zone->ring);
}

static const struct zone *search_camp(struct survey *survey, const struct zone *zone,
                                      const struct camp *camp)
{
    /* Owners that no list names are enemies only by `others`, as someone without a faction is. */
    if ((camp->owner.data || !camp->is_listed) && !is_hostile(survey, zone, camp->owner))
        return NULL;
    struct disc disc = outline_disc(zone->outline);
    survey->hits.found.count = 0;
    index_search(camp->index, survey->kernel, disc.center, disc.center, disc.radius + zone->ring,
                 &survey->hits);
    survey->work += WORK_FOR_HIT * survey->hits.found.count;
    for (size_t i = 0; i < survey->hits.found.count && survey->work < WORK_MAX; i++)
        if (is_menace(survey, zone, survey->hits.found.items[i]))
            return survey->hits.found.items[i];
    return NULL;
}

static const struct zone *find_menace(struct survey *survey, const struct zone *zone,
                                      const struct zone *const *recent)
{
    /* In a pile, what troubled the zones before troubles this one, and no search is needed. */
    for (size_t i = 0; i < 2; i++)
        if (recent[i] && is_menace(survey, zone, recent[i]))
            return recent[i];
    const struct zone *home = NULL;
    for (size_t i = 0; !home && i < survey->camp_count; i++)
        home = search_camp(survey, zone, &survey->camps[i]);
    return home;
}

static void warn_of_menaces(struct survey *survey, struct problems *problems)
{
    const struct zone *recent[2] = {0};
    for (size_t i = 0; i < survey->file->zone_count; i++) {
        const struct zone *zone = survey->file->zones[i];
        const struct zone *home = zone->enabled ? find_menace(survey, zone, recent) : NULL;
        problems->zone = zone_key(zone);
        if (home) {
            bool overlaps = are_within(survey, zone->outline, home->outline, 0);
            problems_warn(problems, zone->place,
                          "%s \"%s\" on line %u, a zone of its enemy \"%s\", whose garrison would "
                          "hold the alarm for ever",
                          overlaps ? "it overlaps" : "its band reaches into", home->id,
                          home->place.line, home->owner);
            recent[1] = home == recent[0] ? recent[1] : recent[0];
            recent[0] = home;
        }
        if (survey->work >= WORK_MAX) {
            problems_warn(problems, zone->place,
                          "too many zones nearly meet; from this one on, they were not checked "
                          "for hostile neighbours");
            break;
        }
    }
    problems->zone = (struct text){0};
}

static void pitch_camps(struct survey *survey)
{
    const struct zone_file *file = survey->file;
    struct map listed = {.key_of = map_string_key};
    for (size_t i = 0; i < file->factions->views.count; i++) {
        const struct view *view = file->factions->views.items[i];
        for (size_t j = 0; j < view->stances.count; j++) {
            const struct stance *stance = view->stances.items[j];
            if (stance->relation == RELATION_ENEMY && !map_find(&listed, stance->faction))
                map_add(&listed, map_find(&file->named, stance->faction));
        }
    }
    for (size_t i = 0; i < file->zone_count; i++) {
        const struct zone *zone = file->zones[i];
        if (zone->enabled && zone->owner) {
            struct camp *camp = camp_for(survey, text_of(zone->owner));
            *ARRAY_ADD(&camp->entries) = (struct index_entry){outline_box(zone->outline), zone};
            camp->is_listed |= map_find(&listed, text_of(zone->owner)) != NULL;
        }
    }
    map_free(&listed);
    for (struct camp *camp = survey->camps; camp < survey->camps + survey->camp_count; camp++) {
        camp->index = index_new(camp->entries.items, camp->entries.count);
        free(camp->entries.items);
    }
}

void review_neighbours(const struct zone_file *file, const struct kernel *kernel,
                       struct problems *problems)
{
    struct survey survey = {.file = file, .kernel = kernel};
    pitch_camps(&survey);
    warn_of_menaces(&survey, problems);
    for (size_t i = 0; i < survey.camp_count; i++)
        index_free(survey.camps[i].index);
    free(survey.hits.found.items);
}
