#include "lib/import/priorities.h"

#include <math.h>
#include <stdlib.h>

#include "lib/config/field.h"
#include "lib/geom/index.h"

/* Zones are compared by the boxes around them, which errs towards an alarm. */
struct ranked_zone {
    struct point low, high;
    double priority;
    struct candidate *candidate;
};

static struct ranked_zone rank(struct candidate *candidate)
{
    struct point center = candidate->shape.center, size = candidate->shape.size;
    struct ranked_zone zone = {
        {center.x - size.x / 2, center.y - size.y / 2},
        {center.x + size.x / 2, center.y + size.y / 2},
        /* A safe zone wins over its equals, but a zone shields only from lower ones. */
        candidate->access.priority + (candidate->access.kind == ACCESS_SAFE),
        candidate,
    };
    for (size_t i = 0; candidate->ring_count && i < candidate->rings[0].count; i++) {
        struct point p = candidate->rings[0].points[i];
        zone.low = i ? (struct point){fmin(zone.low.x, p.x), fmin(zone.low.y, p.y)} : p;
        zone.high = i ? (struct point){fmax(zone.high.x, p.x), fmax(zone.high.y, p.y)} : p;
    }
    return zone;
}

/* On the ground. */
static bool lies_in(const struct ranked_zone *inner, const struct ranked_zone *outer)
{
    return inner->low.x >= outer->low.x && inner->high.x <= outer->high.x &&
           inner->low.y >= outer->low.y && inner->high.y <= outer->high.y;
}

/* Whether `shield` hides intruders from a private zone that is not meant to let them in. */
static bool silences(const struct ranked_zone *shield, const struct ranked_zone *zone)
{
    if (shield->priority <= zone->priority || shield->low.x >= zone->high.x ||
        zone->low.x >= shield->high.x || shield->low.y >= zone->high.y ||
        zone->low.y >= shield->high.y)
        return false;
    const struct candidate *over = shield->candidate, *under = zone->candidate;
    if (over->height_min > under->height_max || under->height_min > over->height_max)
        return false;
    if (under->access.kind == ACCESS_CLOSED)
        return !over->access.allows_entry || over->access.priority <= under->access.priority;
    /* A market within a town is meant to shield its shoppers. */
    return over->access.kind == ACCESS_SAFE && (lies_in(zone, shield) || !lies_in(shield, zone));
}

typedef void ranked_pair_fn(struct importer *importer, struct ranked_zone *shield,
                            struct ranked_zone *zone);

/* Lowering a zone that raises no alarm can cost none. */
static void lower_safe_zone(struct importer *importer, struct ranked_zone *shield,
                            struct ranked_zone *zone)
{
    if (shield->candidate->access.kind != ACCESS_SAFE ||
        zone->candidate->access.kind != ACCESS_CLOSED || lies_in(zone, shield))
        return;
    shield->priority = zone->priority;
    importer_add_warning(importer, &shield->candidate->rules_warning,
                         "its priority is no higher than that of a closed region that it overlaps, "
                         "so it does not shield from such regions");
}

/* Its visitors are shielded up to this priority already, so no other zone loses by it. */
static void raise_inner_zone(struct importer *importer, struct ranked_zone *shield,
                             struct ranked_zone *zone)
{
    if (!lies_in(zone, shield))
        return;
    zone->priority = shield->priority;
    importer_add_warning(importer, &zone->candidate->rules_warning,
                         "its priority is raised to that of a zone around it, which would "
                         "otherwise silence it");
}

static void warn_of_overlap(struct importer *importer, struct ranked_zone *shield,
                            struct ranked_zone *zone)
{
    (void)shield;
    importer_add_warning(importer, &zone->candidate->rules_warning,
                         "it raises no alarm where a zone of higher priority overlaps it");
}

/* Of the zones that could shield another: all but those of the lowest priority. */
static struct index *index_shields(const struct ranked_zone *zones, size_t count)
{
    double lowest = INFINITY;
    for (size_t i = 0; i < count; i++)
        lowest = fmin(lowest, zones[i].priority);
    ARRAY(struct index_entry) entries = {0};
    for (const struct ranked_zone *zone = zones; zone < zones + count; zone++)
        if (zone->priority > lowest)
            *ARRAY_ADD(&entries) = (struct index_entry){{zone->low, zone->high}, zone};
    struct index *index = index_new(entries.items, entries.count);
    free(entries.items);
    return index;
}

static void visit_silenced(struct importer *importer, struct ranked_zone *zones, size_t count,
                           ranked_pair_fn *visit)
{
    const struct kernel *kernel = kernel_find(NULL);
    struct index *shields = index_shields(zones, count);
    struct index_hits hits = {0};
    for (struct ranked_zone *zone = zones; zone < zones + count; zone++) {
        enum access_kind kind = zone->candidate->access.kind;
        struct point center = {(zone->low.x + zone->high.x) / 2, (zone->low.y + zone->high.y) / 2};
        double radius = hypot(zone->high.x - center.x, zone->high.y - center.y);
        hits.found.count = 0;
        if (kind == ACCESS_CLAIM || kind == ACCESS_CLOSED)
            index_search(shields, kernel, center, center, radius, &hits);
        for (size_t i = 0; i < hits.found.count; i++)
            if (silences(hits.found.items[i], zone))
                visit(importer, (struct ranked_zone *)hits.found.items[i], zone);
    }
    free(hits.found.items);
    index_free(shields);
}

static int compare_priorities(const void *left, const void *right)
{
    const struct ranked_zone *a = left, *b = right;
    return (a->priority > b->priority) - (a->priority < b->priority);
}

/* Brings sorted zones within a zone file's range at its top (`sign` 1) or its bottom (-1), moving
 * only those that must make room. */
static void fit_range(struct importer *importer, struct ranked_zone *zones, size_t count, int sign)
{
    double limit = FIELD_AMOUNT_MAX + 1, last = INFINITY;
    for (size_t i = 0; i < count; i++) {
        struct ranked_zone *zone = &zones[sign > 0 ? count - 1 - i : i];
        double given = sign * zone->priority;
        limit -= given != last;
        last = given;
        if (given <= limit)
            return;
        zone->priority = sign * limit;
        importer_add_warning(
            importer, &zone->candidate->rules_warning,
            "its priority is brought within 1,000,000,000 of 0, in the same order");
    }
}

void priorities_assign(struct importer *importer)
{
    struct ranked_zone *zones = memory_new(importer->candidates.count + 1, sizeof *zones);
    size_t count = 0;
    for (size_t i = 0; i < importer->candidates.count; i++)
        if (!importer->candidates.items[i].skipped)
            zones[count++] = rank(&importer->candidates.items[i]);
    visit_silenced(importer, zones, count, lower_safe_zone);
    visit_silenced(importer, zones, count, raise_inner_zone);
    visit_silenced(importer, zones, count, warn_of_overlap);
    qsort(zones, count, sizeof *zones, compare_priorities);
    fit_range(importer, zones, count, 1);
    fit_range(importer, zones, count, -1);
    for (size_t i = 0; i < count; i++)
        importer_set_field(importer, zones[i].candidate, ZONE_PRIORITY,
                           value_of_real(zones[i].priority));
    free(zones);
}
