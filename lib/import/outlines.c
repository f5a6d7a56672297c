#include "lib/import/outlines.h"

#include <math.h>
#include <stdlib.h>

#include "lib/import/importer.h"
#include "lib/polygon_ops/geos.h"

/* A scribble with more loops than this takes seconds to cover. */
#define POLY2D_LOOPS_MAX 100

/* The ground that a block covers as it slides from `a` to `b`. */
static GEOSGeometry *sweep_block(GEOSContextHandle_t geos, struct point a, struct point b)
{
    struct point corners[8];
    for (int i = 0; i < 8; i++) {
        struct point end = i < 4 ? a : b;
        corners[i] = (struct point){end.x + (i & 1), end.y + (i >> 1 & 1)};
    }
    GEOSGeometry *line = geos_line(geos, (struct ring){corners, 8}, 0, 7);
    GEOSGeometry *hull = line ? GEOSConvexHull_r(geos, line) : NULL;
    geos_destroy(geos, line);
    return hull;
}

/* WorldGuard takes a block whose low corner is in the polygon or on it. All of those are covered
 * by the polygon together with a block slid along each edge. */
static bool cover_blocks(struct ring ring, struct region *covered)
{
    struct region inner;
    if (!region_repair(&ring, 1, &inner))
        return false;
    size_t loops = 0;
    for (size_t i = 0; i < inner.count; i++)
        loops += inner.parts[i].count;
    if (loops > POLY2D_LOOPS_MAX) {
        region_free(&inner);
        return false;
    }
    GEOSContextHandle_t geos = GEOS_init_r();
    GEOSGeometry **pieces = memory_new(ring.count + inner.count, sizeof *pieces);
    for (size_t i = 0; i < ring.count; i++)
        pieces[i] = sweep_block(geos, ring.points[i], ring.points[(i + 1) % ring.count]);
    for (size_t i = 0; i < inner.count; i++)
        pieces[ring.count + i] = geos_polygon(geos, inner.parts[i].rings, inner.parts[i].count);
    GEOSGeometry *united = geos_unite(geos, pieces, ring.count + inner.count);
    GEOSGeometry *plain = united ? GEOSTopologyPreserveSimplify_r(geos, united, 1e-7) : NULL;
    geos_destroy(geos, united);
    bool is_covered = geos_to_region(geos, plain, covered);
    GEOS_finish_r(geos);
    free(pieces);
    region_free(&inner);
    return is_covered && covered->count > 0;
}

/* Uniting the pieces can leave a hole as thin as a rounding error. */
static bool is_sliver(struct ring ring)
{
    double twice_area = 0;
    for (size_t i = 2; i < ring.count; i++) {
        struct point o = ring.points[0], a = ring.points[i - 1], b = ring.points[i];
        twice_area += (a.x - o.x) * (b.y - o.y) - (a.y - o.y) * (b.x - o.x);
    }
    return fabs(twice_area) < 0.01;
}

/* Frees `from`. */
static struct region move_to_arena(struct region *from, struct arena *arena)
{
    struct region to = {arena_take(arena, from->count, sizeof *to.parts), from->count};
    for (size_t i = 0; i < from->count; i++) {
        const struct part *part = &from->parts[i];
        to.parts[i] =
            (struct part){arena_take(arena, part->count, sizeof *part->rings), part->count};
        for (size_t j = 0; j < part->count; j++) {
            struct ring ring = part->rings[j];
            struct point *points = arena_take(arena, ring.count, sizeof *points);
            memcpy(points, ring.points, ring.count * sizeof *points);
            to.parts[i].rings[j] = (struct ring){points, ring.count};
        }
    }
    region_free(from);
    return to;
}

const char *outlines_repair(const struct ring *rings, size_t count, struct arena *arena,
                            struct region *region)
{
    struct region repaired;
    if (!region_repair(rings, count, &repaired))
        return "the outline is too tangled to repair";
    *region = move_to_arena(&repaired, arena);
    return NULL;
}

const char *outlines_cover_blocks(struct ring ring, struct arena *arena, struct region *region)
{
    struct region covered = {0};
    if (!cover_blocks(ring, &covered))
        return "the outline is too tangled to follow";
    *region = move_to_arena(&covered, arena);
    for (size_t i = 0; i < region->count; i++) {
        struct part *part = &region->parts[i];
        size_t kept = 0;
        for (size_t j = 0; j < part->count; j++) {
            struct ring each = part->rings[j];
            for (size_t k = 0; k < each.count; k++)
                each.points[k] =
                    (struct point){import_round(each.points[k].x), import_round(each.points[k].y)};
            if (j == 0 || !is_sliver(each))
                part->rings[kept++] = each;
        }
        part->count = kept;
    }
    return NULL;
}
