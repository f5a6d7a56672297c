#include "lib/engine/follower_placement.h"

#include <math.h>

#include "lib/base/memory.h"
#include "lib/geom/segment.h"

struct placement placement_at(const struct zone *zone, struct point ground, double height,
                              double heading)
{
    if (!zone->rotates || !isfinite(heading))
        heading = 0;
    return (struct placement){ground, height, heading, point_direction(heading)};
}

static struct point to_world(const struct placement *placement, struct point p)
{
    struct point turn = placement->turn;
    return (struct point){placement->origin.x + (p.x * turn.x + p.y * turn.y),
                          placement->origin.y + (p.y * turn.x - p.x * turn.y)};
}

struct box placement_reach(const struct placement *placement, const struct zone *zone)
{
    struct box shape = outline_box(zone->outline);
    const struct point corners[] = {
        shape.min, shape.max, {shape.min.x, shape.max.y}, {shape.max.x, shape.min.y}};
    struct box box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        struct point p = to_world(placement, corners[i]);
        box = box_union(box, (struct box){p, p});
    }
    return box_grow(box, zone->ring + zone->margin);
}

double placement_bearing(const struct placement *placement, const struct zone *zone, struct point p)
{
    struct point center = to_world(placement, outline_disc(zone->outline).center);
    double degrees = atan2(p.x - center.x, p.y - center.y) * (180 / M_PI);
    /* The last bits of atan2() differ between systems. */
    return fmod(round(degrees * 1000) + 360000, 360000) / 1000;
}
