#include "lib/svg/placed_zone.h"

#include <math.h>
#include <stdlib.h>

static struct point moved(struct point p, struct point origin, double heading)
{
    double sine = sin(heading * M_PI / 180), cosine = cos(heading * M_PI / 180);
    return (struct point){origin.x + p.x * cosine + p.y * sine,
                          origin.y - p.x * sine + p.y * cosine};
}

struct zone *placed_zone_new(const struct zone *zone, struct point origin, double heading)
{
    struct zone *placed = memory_copy(zone, sizeof *zone);
    size_t count = 0;
    const struct ring *rings = outline_rings(zone->outline, &count);
    if (count == 0) {
        struct disc disc = outline_disc(zone->outline);
        placed->outline = outline_new_circle(moved(disc.center, origin, heading), disc.radius);
        return placed;
    }
    struct arena arena = {0};
    struct ring *copies = arena_take(&arena, count, sizeof *copies);
    for (size_t r = 0; r < count; r++) {
        copies[r] =
            (struct ring){arena_take(&arena, rings[r].count, sizeof(struct point)), rings[r].count};
        for (size_t i = 0; i < rings[r].count; i++)
            copies[r].points[i] = moved(rings[r].points[i], origin, heading);
    }
    placed->outline = outline_new_polygon(copies, count);
    arena_free(&arena);
    return placed;
}

void placed_zone_free(struct zone *placed)
{
    outline_free(placed->outline);
    free(placed);
}
