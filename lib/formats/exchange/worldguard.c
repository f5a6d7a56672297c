/* WorldGuard's regions.yml. It counts whole blocks, and block n reaches from n to n + 1. */
#include <math.h>
#include <stdlib.h>

#include "lib/config/validity.h"
#include "lib/config/yaml.h"
#include "lib/formats/exchange/importer.h"
#include "lib/shape/geos.h"

#define POLY2D_POINTS_MAX 10000
/* A scribble with more loops than this takes seconds to cover. */
#define POLY2D_LOOPS_MAX 100

static bool read_block(struct importer *importer, const struct value *map, const char *key,
                       double *block)
{
    if (!importer_number(importer, import_member(map, key), map->place, key, block))
        return false;
    *block = floor(*block);
    return true;
}

static bool read_column(struct importer *importer, const struct value *map, struct point *column)
{
    return read_block(importer, map, "x", &column->x) && read_block(importer, map, "z", &column->y);
}

static void set_heights(struct find *find, double one, double other)
{
    find->height_min = fmin(one, other);
    find->height_max = fmax(one, other) + 1;
}

static void read_cuboid(struct importer *importer, const struct value *region, struct find *find)
{
    const struct value *min = import_member(region, "min"), *max = import_member(region, "max");
    struct point a, b;
    double low, high;
    if (!min || !max) {
        problems_error(importer->problems, find->place, "a cuboid needs min and max");
    } else if (read_column(importer, min, &a) && read_block(importer, min, "y", &low) &&
               read_column(importer, max, &b) && read_block(importer, max, "y", &high)) {
        find->shape = (struct shape){ZONE_RECTANGLE,
                                     {(a.x + b.x + 1) / 2, (a.y + b.y + 1) / 2},
                                     {fabs(b.x - a.x) + 1, fabs(b.y - a.y) + 1},
                                     0};
        set_heights(find, low, high);
    }
}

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

static void set_outline(struct importer *importer, struct ring ring, struct find *find)
{
    struct region covered = {0};
    if (!cover_blocks(ring, &covered)) {
        problems_error(importer->problems, find->place, "the outline is too tangled to follow");
        return;
    }
    const struct part *part = &covered.parts[0];
    importer_new_rings(importer, find, part->count);
    for (size_t i = 0; i < part->count; i++) {
        const struct ring *from = &part->rings[i];
        struct point *to = importer_new_points(importer, &find->rings[i], from->count);
        for (size_t j = 0; j < from->count; j++)
            to[j] =
                (struct point){import_round(from->points[j].x), import_round(from->points[j].y)};
    }
    region_free(&covered);
    struct flaw flaw;
    ring = import_drop_repeats(ring);
    if (ring.count >= 3 && !validity_check(&ring, 1, &flaw))
        find->caveat = "repaired: the outline meets itself, so all that it winds around is taken";
}

static void read_poly2d(struct importer *importer, const struct value *region, struct find *find)
{
    const struct value *list = import_member(region, "points");
    double low, high;
    if (!value_is(list, VALUE_LIST) || list->count > POLY2D_POINTS_MAX) {
        problems_error(importer->problems, find->place,
                       "a poly2d needs a list of at most %d points", POLY2D_POINTS_MAX);
        return;
    }
    if (!read_block(importer, region, "min-y", &low) ||
        !read_block(importer, region, "max-y", &high))
        return;
    set_heights(find, low, high);
    struct ring ring;
    importer_new_points(importer, &ring, list->count);
    for (size_t i = 0; i < ring.count; i++)
        if (!read_column(importer, &list->items[i], &ring.points[i]))
            return;
    if (ring.count >= 3)
        set_outline(importer, ring, find);
}

static void read_region(struct importer *importer, const struct value *name,
                        const struct value *region)
{
    struct find *find = importer_add(importer, name->place, "region", value_text(name));
    struct text type = value_text(import_member(region, "type"));
    importer->problems->zone = find->id;
    if (spelling_is(type, "cuboid"))
        read_cuboid(importer, region, find);
    else if (spelling_is(type, "poly2d"))
        read_poly2d(importer, region, find);
    else if (spelling_is(type, "global"))
        find->skipped = "a global region has no shape";
    else
        problems_error(importer->problems, name->place, "type must be cuboid, poly2d or global");
    importer->problems->zone = (struct text){0};
}

static void worldguard_read(struct importer *importer, struct text source)
{
    struct value file;
    if (!yaml_read(source, importer->arena, &file, importer->problems))
        return;
    const struct value *regions = import_member(&file, "regions");
    if (!value_is(regions, VALUE_MAP)) {
        problems_error(importer->problems, regions ? regions->place : file.place,
                       "expected `regions:` with a region under each name");
        return;
    }
    for (size_t i = 0; i < regions->count; i++)
        read_region(importer, &regions->items[2 * i], &regions->items[2 * i + 1]);
}

static bool worldguard_recognise(struct text source)
{
    return import_mentions(source, "regions:") || import_mentions(source, "\"regions\":");
}

const struct import_format worldguard_format = {"worldguard", UP_Y, worldguard_recognise,
                                                worldguard_read};
