#include "lib/config/lint_geometry.h"

#include <math.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "lib/config/lint_overlap.h"

/* A point is stray if it is this many times farther from the others than they are wide. */
#define STRAY_RATIO 5

/* Zones that differ in band, height, kinds, hours, priority or anchor are layers on one shape, and
 * no duplicates. */
struct digest_entry {
    uint64_t digest; /* first, for it is the key */
    const struct zone *zone;
};

static uint64_t digest_of_name(const char *name, enum zone_field field)
{
    return name ? XXH3_64bits_withSeed(name, strlen(name), field) : 0;
}

/* A sum, so that winding, first point and the order of kinds do not count. */
static uint64_t digest_of(const struct zone *zone)
{
    const struct shape *shape = &zone->shape;
    double numbers[] = {shape->center.x, shape->center.y, shape->size.x,    shape->size.y,
                        shape->angle,    zone->ring,      zone->height_min, zone->height_max};
    uint64_t digest = XXH3_64bits_withSeed(numbers, sizeof numbers, shape->form);
    for (size_t i = 0; i < zone->kinds.count; i++)
        digest += digest_of_name(zone->kinds.names[i], ZONE_KINDS);
    for (size_t i = 0; i < zone->ignore_kinds.count; i++)
        digest += digest_of_name(zone->ignore_kinds.names[i], ZONE_IGNORE_KINDS);
    digest += digest_of_name(zone->follow, ZONE_FOLLOW) +
              digest_of_name(zone->schedule_name, ZONE_ARMED) + 2 * (uint64_t)zone->priority +
              zone->armed;
    size_t count = 0;
    const struct ring *rings = outline_rings(zone->outline, &count);
    for (size_t i = 0; shape->form == ZONE_POLYGON && i < count; i++)
        for (size_t j = 0; j < rings[i].count; j++)
            digest += XXH3_64bits(&rings[i].points[j], sizeof(struct point));
    return digest;
}

static void warn_if_duplicate(struct map *seen, struct digest_entry *entry, const struct zone *zone,
                              struct problems *problems)
{
    *entry = (struct digest_entry){digest_of(zone), zone};
    const struct digest_entry *twin = map_find(seen, map_number_key(entry));
    if (!twin)
        map_add(seen, entry);
    else if (zone_shape_equal(zone, twin->zone))
        problems_warn(problems, zone->place,
                      "duplicate of \"%s\" on line %u: the same shape, band, height and kinds",
                      twin->zone->id, twin->zone->place.line);
}

static bool is_stray(struct ring ring, size_t suspect)
{
    struct box rest = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; i < ring.count; i++) {
        struct point p = ring.points[i];
        if (i != suspect)
            rest = (struct box){{fmin(rest.min.x, p.x), fmin(rest.min.y, p.y)},
                                {fmax(rest.max.x, p.x), fmax(rest.max.y, p.y)}};
    }
    struct point p = ring.points[suspect];
    double gap = hypot(fmax(fmax(rest.min.x - p.x, p.x - rest.max.x), 0),
                       fmax(fmax(rest.min.y - p.y, p.y - rest.max.y), 0));
    return gap > STRAY_RATIO * hypot(rest.max.x - rest.min.x, rest.max.y - rest.min.y);
}

/* A stray point is the farthest from the first point, unless it is the first. A triangle has too
 * few others to tell by. */
static void warn_if_stray(const struct zone *zone, struct problems *problems)
{
    size_t count = 0, farthest = 0;
    struct ring ring = outline_rings(zone->outline, &count)[0];
    double longest = 0;
    for (size_t i = 1; i < ring.count; i++) {
        double length =
            hypot(ring.points[i].x - ring.points[0].x, ring.points[i].y - ring.points[0].y);
        if (length > longest) {
            longest = length;
            farthest = i;
        }
    }
    size_t suspect = is_stray(ring, 0) ? 0 : farthest;
    if (ring.count > 3 && is_stray(ring, suspect))
        problems_warn(
            problems, zone->place,
            "stray vertex: (%.10g, %.10g) is far from the rest; is a digit or sign wrong?",
            ring.points[suspect].x, ring.points[suspect].y);
}

void lint_geometry(const struct zone_file *file, const struct kernel *kernel,
                   struct problems *problems)
{
    struct digest_entry *digests = memory_new(file->zone_count, sizeof *digests);
    struct map seen = {.key_of = map_number_key};
    for (size_t i = 0; i < file->zone_count; i++) {
        const struct zone *zone = file->zones[i];
        problems->zone = zone_key(zone);
        if (zone->enabled)
            warn_if_duplicate(&seen, &digests[i], zone, problems);
        if (zone->shape.form == ZONE_POLYGON)
            warn_if_stray(zone, problems);
    }
    problems->zone = (struct text){0};
    map_free(&seen);
    free(digests);
    lint_overlap(file, kernel, problems);
}
