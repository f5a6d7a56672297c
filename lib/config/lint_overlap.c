#include "lib/config/lint_overlap.h"

#include <stdlib.h>

#include "lib/config/factions_internal.h"

/* The first owners have an index each, so that a pile of friendly zones is never searched; any
 * further owners share the last. */
enum { GROUPS_MAX = 32 };

/* Work is counted, in units of roughly a nanosecond, so that the result never depends on time. */
enum { WORK_FOR_HIT = 5, WORK_FOR_RELATION = 100, WORK_FOR_DISTANCE = 100 };
#define WORK_MAX 1000000000

struct owner_group {
    struct text owner; /* absent for the shared one */
    bool is_listed;    /* whether any list of enemies names one of its owners */
    ARRAY(struct index_entry) entries;
    struct index *index;
};

struct overlap_scan {
    const struct zone_file *file;
    const struct kernel *kernel;
    struct owner_group groups[GROUPS_MAX];
    size_t group_count;
    struct index_hits hits;
    uint64_t work;
};

static struct owner_group *group_for(struct overlap_scan *scan, struct text owner)
{
    for (size_t i = 0; i < scan->group_count; i++)
        if (text_equal(scan->groups[i].owner, owner))
            return &scan->groups[i];
    if (scan->group_count < GROUPS_MAX - 1)
        scan->groups[scan->group_count].owner = owner;
    if (scan->group_count < GROUPS_MAX)
        scan->group_count++;
    return &scan->groups[scan->group_count - 1];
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
static bool edge_is_within(struct overlap_scan *scan, const struct outline *walked, bool first_only,
                           const struct outline *other, double reach)
{
    size_t count = 0, work = WORK_FOR_DISTANCE + count_points(other) / KERNEL_LANES;
    const struct ring *rings = outline_rings(walked, &count);
    for (size_t i = 0; i < count; i++) {
        double shift = 1e-7 * inner_side(rings[i], i > 0), trim = 1e-4;
        scan->work += rings[i].count;
        for (size_t j = 0; j < rings[i].count && scan->work < WORK_MAX; j++) {
            struct point a = rings[i].points[j], b = rings[i].points[(j + 1) % rings[i].count];
            struct point d = {b.x - a.x, b.y - a.y};
            a = (struct point){a.x + trim * d.x - shift * d.y, a.y + trim * d.y + shift * d.x};
            b = (struct point){b.x - trim * d.x - shift * d.y, b.y - trim * d.y + shift * d.x};
            scan->work += work;
            if (outline_path_distance(other, scan->kernel, a, b, reach) <= reach)
                return true;
            if (first_only)
                return false;
        }
    }
    return false;
}

static bool are_within(struct overlap_scan *scan, const struct outline *a, const struct outline *b,
                       double reach)
{
    size_t points = count_points(a), other_points = count_points(b);
    if (points > other_points)
        return are_within(scan, b, a, reach);
    if (points == 0) {
        struct disc circle = outline_disc(a);
        scan->work += WORK_FOR_DISTANCE + other_points / KERNEL_LANES;
        return outline_distance(b, scan->kernel, circle.center) < circle.radius + reach;
    }
    /* If no edge of the simpler one is near the other, that may still lie wholly inside it. */
    return edge_is_within(scan, a, false, b, reach) || edge_is_within(scan, b, true, a, reach);
}

static bool is_hostile(struct overlap_scan *scan, const struct zone *zone, struct text faction)
{
    scan->work += WORK_FOR_RELATION;
    return factions_relation(scan->file->factions, text_of(zone->owner), faction) == RELATION_ENEMY;
}

static bool share_a_height(const struct zone *a, const struct zone *b)
{
    return a->height_min <= b->height_max && b->height_min <= a->height_max;
}

static bool may_meet(const struct zone *zone, const struct zone *home)
{
    /* Those who are inside a zone of higher priority are shielded from this one. */
    if (home->priority > zone->priority)
        return false;
    if (home == zone || !share_a_height(zone, home))
        return false;
    struct box a = box_grow(outline_box(zone->outline), zone->ring), b = outline_box(home->outline);
    return a.min.x < b.max.x && b.min.x < a.max.x && a.min.y < b.max.y && b.min.y < a.max.y;
}

static bool is_hostile_neighbour(struct overlap_scan *scan, const struct zone *zone,
                                 const struct zone *home)
{
    return may_meet(zone, home) && is_hostile(scan, zone, text_of(home->owner)) &&
           are_within(scan, zone->outline, home->outline, zone->ring);
}

static const struct zone *search_group(struct overlap_scan *scan, const struct zone *zone,
                                       const struct owner_group *group)
{
    /* Owners that no list names are enemies only by `others`, as someone without a faction is. */
    if ((group->owner.data || !group->is_listed) && !is_hostile(scan, zone, group->owner))
        return NULL;
    struct disc disc = outline_disc(zone->outline);
    scan->hits.found.count = 0;
    index_search(group->index, scan->kernel, disc.center, disc.center, disc.radius + zone->ring,
                 &scan->hits);
    scan->work += WORK_FOR_HIT * scan->hits.found.count;
    for (size_t i = 0; i < scan->hits.found.count && scan->work < WORK_MAX; i++)
        if (is_hostile_neighbour(scan, zone, scan->hits.found.items[i]))
            return scan->hits.found.items[i];
    return NULL;
}

static const struct zone *find_hostile_neighbour(struct overlap_scan *scan, const struct zone *zone,
                                                 const struct zone *const *recent)
{
    /* Where many zones overlap, a neighbour that was just found is likely this zone's too, which
     * saves a search. */
    for (size_t i = 0; i < 2; i++)
        if (recent[i] && is_hostile_neighbour(scan, zone, recent[i]))
            return recent[i];
    const struct zone *home = NULL;
    for (size_t i = 0; !home && i < scan->group_count; i++)
        home = search_group(scan, zone, &scan->groups[i]);
    return home;
}

/* Whether the middle of `safe` lies in a larger zone that can alarm and that it does not outrank.
 */
static bool is_unshielded_in(struct overlap_scan *scan, const struct zone *safe,
                             const struct zone *outer)
{
    struct disc disc = outline_disc(safe->outline);
    scan->work += WORK_FOR_HIT;
    if (!outer->armed || outer->priority < safe->priority || !share_a_height(safe, outer) ||
        outline_disc(outer->outline).radius <= disc.radius ||
        !text_equal(text_of(outer->follow), text_of(safe->follow)))
        return false;
    scan->work += WORK_FOR_DISTANCE + outer->point_count / KERNEL_LANES;
    return outline_distance(outer->outline, scan->kernel, disc.center) < 0 &&
           are_within(scan, safe->outline, outer->outline, 0);
}

static void warn_if_no_shield(struct overlap_scan *scan, const struct zone *safe,
                              struct problems *problems)
{
    const struct zone_file *file = scan->file;
    struct point center = outline_disc(safe->outline).center;
    scan->hits.found.count = 0;
    if (!safe->follow)
        index_search(file->index, scan->kernel, center, center, 0, &scan->hits);
    size_t count = safe->follow ? file->following.count : scan->hits.found.count;
    for (size_t i = 0; i < count && scan->work < WORK_MAX; i++) {
        const struct zone *outer =
            safe->follow ? file->following.items[i] : scan->hits.found.items[i];
        if (is_unshielded_in(scan, safe, outer)) {
            problems_warn(problems, safe->place,
                          "it is not armed but shields nobody: its visitors still raise the alarm "
                          "of \"%s\" on line %u. For a safe zone, give it a priority above %d",
                          outer->id, outer->place.line, (int)outer->priority);
            return;
        }
    }
}

static void warn_of_neighbours(struct overlap_scan *scan, struct problems *problems)
{
    const struct zone *recent[2] = {0};
    for (size_t i = 0; i < scan->file->zone_count; i++) {
        const struct zone *zone = scan->file->zones[i];
        const struct zone *home = zone_is_indexed(zone) && zone->armed
                                      ? find_hostile_neighbour(scan, zone, recent)
                                      : NULL;
        problems->zone = zone_key(zone);
        if (home) {
            bool overlaps = are_within(scan, zone->outline, home->outline, 0);
            problems_warn(problems, zone->place,
                          "%s \"%s\" on line %u, a zone of its enemy \"%s\", whose garrison would "
                          "hold the alarm for ever",
                          overlaps ? "it overlaps" : "its band reaches into", home->id,
                          home->place.line, home->owner);
            recent[1] = home == recent[0] ? recent[1] : recent[0];
            recent[0] = home;
        }
        if (zone->enabled && !zone->armed)
            warn_if_no_shield(scan, zone, problems);
        if (scan->work >= WORK_MAX) {
            problems_warn(problems, zone->place,
                          "too many zones nearly meet; from this one on, they were not checked "
                          "against their neighbours");
            break;
        }
    }
    problems->zone = (struct text){0};
}

static void group_by_owner(struct overlap_scan *scan)
{
    const struct zone_file *file = scan->file;
    struct map listed = {.key_of = map_string_key};
    LIST_EACH(place, &file->factions->owners) {
        LIST_EACH(link, &owner_relations_at(place)->entries) {
            const struct relation_entry *entry = relation_entry_at(link);
            if (entry->relation == RELATION_ENEMY && !map_find(&listed, entry->faction))
                map_add(&listed, entry->name);
        }
    }
    for (size_t i = 0; i < file->zone_count; i++) {
        const struct zone *zone = file->zones[i];
        if (zone_is_indexed(zone) && zone->owner) {
            struct owner_group *group = group_for(scan, text_of(zone->owner));
            *ARRAY_ADD(&group->entries) = (struct index_entry){outline_box(zone->outline), zone};
            group->is_listed |= map_find(&listed, text_of(zone->owner)) != NULL;
        }
    }
    map_free(&listed);
    for (struct owner_group *group = scan->groups; group < scan->groups + scan->group_count;
         group++) {
        group->index = index_new(group->entries.items, group->entries.count);
        free(group->entries.items);
    }
}

void lint_overlap(const struct zone_file *file, const struct kernel *kernel,
                  struct problems *problems)
{
    struct overlap_scan scan = {.file = file, .kernel = kernel};
    group_by_owner(&scan);
    warn_of_neighbours(&scan, problems);
    for (size_t i = 0; i < scan.group_count; i++)
        index_free(scan.groups[i].index);
    free(scan.hits.found.items);
}
