#include "lib/config/review.h"

#include <math.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A point is stray if it is this many times farther from the others than they are wide. */
#define STRAY_RATIO 5

/* Zones that differ in band, height or kinds are layers on one shape, and no duplicates. */
struct likeness {
    uint64_t digest;
    const struct zone *zone;
};

static struct text likeness_key(const void *likeness)
{
    return (struct text){(const char *)&((const struct likeness *)likeness)->digest,
                         sizeof(uint64_t)};
}

/* A sum, so that winding, first point and the order of kinds do not count. */
static uint64_t digest_of(const struct zone *zone)
{
    const struct shape *shape = &zone->shape;
    double numbers[] = {shape->center.x, shape->center.y, shape->size.x,    shape->size.y,
                        shape->angle,    zone->ring,      zone->height_min, zone->height_max};
    uint64_t digest = XXH3_64bits_withSeed(numbers, sizeof numbers, shape->form);
    for (size_t i = 0; i < zone->kinds.count; i++)
        digest += XXH3_64bits(zone->kinds.names[i], strlen(zone->kinds.names[i]));
    size_t count = 0;
    const struct ring *rings = outline_rings(zone->outline, &count);
    for (size_t i = 0; shape->form == ZONE_POLYGON && i < count; i++)
        for (size_t j = 0; j < rings[i].count; j++)
            digest += XXH3_64bits(&rings[i].points[j], sizeof(struct point));
    return digest;
}

static void warn_if_duplicate(struct map *seen, struct likeness *likeness, const struct zone *zone,
                              struct problems *problems)
{
    *likeness = (struct likeness){digest_of(zone), zone};
    const struct likeness *twin = map_find(seen, likeness_key(likeness));
    if (!twin)
        map_add(seen, likeness);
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

void review_zones(const struct zone_file *file, const struct kernel *kernel,
                  struct problems *problems)
{
    struct likeness *likenesses = memory_new(file->zone_count, sizeof *likenesses);
    struct map seen = {.key_of = likeness_key};
    for (size_t i = 0; i < file->zone_count; i++) {
        const struct zone *zone = file->zones[i];
        problems->zone = zone_key(zone);
        if (zone->enabled)
            warn_if_duplicate(&seen, &likenesses[i], zone, problems);
        if (zone->shape.form == ZONE_POLYGON)
            warn_if_stray(zone, problems);
    }
    problems->zone = (struct text){0};
    map_free(&seen);
    free(likenesses);
    review_neighbours(file, kernel, problems);
}
