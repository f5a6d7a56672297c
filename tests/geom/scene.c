#include "tests/geom/scene.h"

#include <stdlib.h>

#include "lib/base/memory.h"
#include "lib/geom/segment.h"

#define HOLES_ACROSS 5

size_t kernels_here(const struct kernel *kernels[KERNELS_MAX])
{
    static const char *const names[KERNELS_MAX] = {"scalar", "avx2", "avx512", "neon"};
    size_t count = 0;
    for (size_t i = 0; i < KERNELS_MAX; i++) {
        if (kernel_find(names[i]))
            kernels[count++] = kernel_find(names[i]);
    }
    return count;
}

struct dice dice_new(unsigned seed)
{
    unsigned mixed = (seed + 1) * 2654435761U;
    return (struct dice){{0x330e, (unsigned short)mixed, (unsigned short)(mixed >> 16)}};
}

double dice_between(struct dice *dice, double low, double high)
{
    return low + (high - low) * erand48(dice->state);
}

size_t dice_below(struct dice *dice, size_t limit)
{
    return (size_t)dice_between(dice, 0, (double)limit);
}

struct point dice_near(struct dice *dice, struct point center, double reach)
{
    center.x += dice_between(dice, -reach, reach);
    center.y += dice_between(dice, -reach, reach);
    return center;
}

struct ring ring_star(struct dice *dice, struct point center, double radius, double roughness,
                      size_t count)
{
    struct ring ring = {memory_new(count, sizeof *ring.points), count};
    double start = dice_between(dice, 0, 2 * M_PI), step = 2 * M_PI / (double)count;
    step *= dice_below(dice, 2) ? 1 : -1;
    for (size_t i = 0; i < count; i++) {
        double angle = start + step * ((double)i + dice_between(dice, 0, 0.4));
        double spoke = radius * (1 - dice_between(dice, 0, roughness));
        ring.points[i] =
            (struct point){center.x + spoke * cos(angle), center.y + spoke * sin(angle)};
    }
    return ring;
}

/* Fills some cells of a grid that lies well inside any star of twelve points or more. */
static size_t add_holes(struct dice *dice, struct ring *holes, double radius)
{
    size_t count = 0;
    double cell = radius * 0.5 / HOLES_ACROSS, share = dice_between(dice, 0, 1);
    for (int row = 0; row < HOLES_ACROSS; row++) {
        for (int column = 0; column < HOLES_ACROSS; column++) {
            struct point center = {(column - 2) * cell, (row - 2) * cell};
            if (dice_between(dice, 0, 1) < share * share)
                holes[count++] =
                    ring_star(dice, center, cell * 0.45, 0.5, 3 + dice_below(dice, 40));
        }
    }
    return count;
}

struct outline *scene_outline(struct dice *dice, size_t count)
{
    double radius = pow(10, dice_between(dice, -6, 8.5));
    struct point center = dice_near(dice, (struct point){0, 0},
                                    lesser(radius * pow(10, dice_between(dice, -1, 7)), 6e8));
    /* Flattening makes edges that are level to within the rounding of a float. */
    bool flatten = !dice_below(dice, 4);
    double squash = flatten ? pow(10, dice_between(dice, -8, 0)) : 1;
    center.y *= squash;

    struct ring rings[1 + HOLES_ACROSS * HOLES_ACROSS];
    double roughness = dice_below(dice, 2) ? 0.5 : 0.001;
    rings[0] = ring_star(dice, (struct point){0, 0}, radius, roughness, count);
    size_t ring_count = 1;
    if (count >= 12 && dice_below(dice, 2))
        ring_count += add_holes(dice, rings + 1, radius);
    if (count >= 24 && dice_below(dice, 2)) {
        size_t repeat = dice_below(dice, count);
        rings[0].points[repeat] = rings[0].points[(repeat + 1) % count];
    }
    for (size_t r = 0; r < ring_count; r++) {
        for (struct point *p = rings[r].points; p < rings[r].points + rings[r].count; p++)
            *p = (struct point){center.x + p->x, center.y + p->y * squash};
    }
    struct outline *outline = outline_new_polygon(rings, ring_count);
    for (size_t r = 0; r < ring_count; r++)
        free(rings[r].points);
    return outline;
}

struct point scene_point(struct dice *dice, const struct outline *outline)
{
    size_t count;
    const struct ring *ring = outline_rings(outline, &count);
    ring += dice_below(dice, count);
    size_t i = dice_below(dice, ring->count);
    struct point a = ring->points[i], b = ring->points[(i + 1) % ring->count];
    double share = dice_between(dice, 0, 1);
    struct point on_edge = {a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
    struct disc disc = outline_disc(outline);
    struct point close = dice_near(dice, disc.center, disc.radius * 1.5);
    switch (dice_below(dice, 8)) {
    case 0:
        return a;
    case 1:
        return on_edge;
    case 2:
        return dice_near(dice, on_edge, disc.radius * pow(10, dice_between(dice, -12, -2)));
    case 3:
        return (struct point){close.x, a.y};
    case 4:
        return (struct point){close.x, on_edge.y};
    case 5:
        return dice_near(dice, (struct point){0, 0}, COORDINATE_MAX);
    default:
        return close;
    }
}

static struct segment edge_of(const struct ring *ring, size_t i)
{
    return segment_between(ring->points[i], ring->points[i + 1 < ring->count ? i + 1 : 0]);
}

double plain_distance(const struct outline *outline, struct point p)
{
    size_t count;
    const struct ring *rings = outline_rings(outline, &count);
    double least = INFINITY;
    bool inside = false;
    for (size_t r = 0; r < count; r++) {
        for (size_t i = 0; i < rings[r].count; i++) {
            least = lesser(least, segment_distance(edge_of(&rings[r], i), p));
            inside ^= segment_meets_ray(edge_of(&rings[r], i), p);
        }
    }
    return inside && least > 0 ? -least : least;
}

double plain_path_distance(const struct outline *outline, struct point from, struct point to)
{
    size_t count;
    const struct ring *rings = outline_rings(outline, &count);
    struct segment path = segment_between(from, to);
    double least = plain_distance(outline, from) <= 0 ? 0 : INFINITY;
    for (size_t r = 0; r < count && least > 0; r++) {
        for (size_t i = 0; i < rings[r].count; i++)
            least = lesser(least, segments_distance(edge_of(&rings[r], i), path));
    }
    return least;
}
