/* The ring cuts the plane into faces, and those that it winds around are united. Both methods of
 * GEOSMakeValid lose area: one drops what is circled twice, and the other now and then drops a
 * face where edges nearly coincide. */
#include "lib/polygon_ops/winding_fill.h"

#include <math.h>
#include <stdlib.h>

#include "lib/geom/edge_predicates.h"
#include "lib/geom/index.h"
#include "lib/geom/polygon_crossings.h"

/* How far from the edge a face's point must be, as a fraction of the face's depth; and the depth,
 * as a fraction of its perimeter, below which a face has no core to speak of. */
#define CLEARANCE_MIN 0.01
#define SLIVER_DEPTH 1e-7

/* Finds the edges on a ray without trying them all. */
struct winder {
    struct polygon_edges edges;
    struct index *index;
    struct index_hits hits;
    double right;
};

static struct winder winder_new(struct ring ring)
{
    struct winder winder = {polygon_edges_of(&ring, 1), .right = polygon_measure(ring).box.max.x};
    struct index_entry *entries = memory_new(ring.count, sizeof *entries);
    for (size_t i = 0; i < ring.count; i++) {
        struct point a = winder.edges.items[i].from, b = winder.edges.items[i].to;
        struct box box = {{fmin(a.x, b.x), fmin(a.y, b.y)}, {fmax(a.x, b.x), fmax(a.y, b.y)}};
        entries[i] = (struct index_entry){box, &winder.edges.items[i]};
    }
    winder.index = index_new(entries, ring.count);
    free(entries);
    return winder;
}

static void winder_free(struct winder *winder)
{
    index_free(winder->index);
    free(winder->hits.found.items);
    free(winder->edges.items);
}

static bool winds_around(struct winder *winder, struct point p)
{
    winder->hits.found.count = 0;
    index_search(winder->index, kernel_find(NULL), p, (struct point){winder->right, p.y}, 0,
                 &winder->hits);
    long turns = 0;
    for (size_t i = 0; i < winder->hits.found.count; i++)
        turns += polygon_edge_turn(*(const struct polygon_edge *)winder->hits.found.items[i], p);
    return turns != 0;
}

static GEOSGeometry *faces_of(GEOSContextHandle_t geos, struct ring ring)
{
    GEOSGeometry *line = geos_line(geos, ring, 0, ring.count);
    /* Uniting a line splits it wherever it meets itself. */
    GEOSGeometry *split = geos_unite(geos, &line, 1);
    const GEOSGeometry *lines[] = {split};
    GEOSGeometry *faces = split ? GEOSPolygonize_r(geos, lines, 1) : NULL;
    geos_destroy(geos, split);
    return faces;
}

/* GEOS's own choice can lie within rounding of an edge that is almost level, and so on the wrong
 * side of the edge as it was drawn. Then one is taken from the face's core instead. */
static GEOSGeometry *point_within(GEOSContextHandle_t geos, const GEOSGeometry *face)
{
    double area = 0, perimeter = 0, clearance = 0;
    GEOSArea_r(geos, face, &area);
    GEOSLength_r(geos, face, &perimeter);
    double depth = area / perimeter / 2;
    GEOSGeometry *point = GEOSPointOnSurface_r(geos, face), *edge = GEOSBoundary_r(geos, face);
    if (point && edge)
        GEOSDistance_r(geos, point, edge, &clearance);
    geos_destroy(geos, edge);
    if (clearance > depth * CLEARANCE_MIN || !(depth > perimeter * SLIVER_DEPTH))
        return point;

    GEOSGeometry *core = GEOSBuffer_r(geos, face, -depth, 1);
    if (core && GEOSisEmpty_r(geos, core) == 0) {
        geos_destroy(geos, point);
        point = GEOSPointOnSurface_r(geos, core);
    }
    geos_destroy(geos, core);
    return point;
}

static bool is_enclosed(GEOSContextHandle_t geos, struct winder *winder, const GEOSGeometry *face)
{
    struct point p = {0, 0};
    GEOSGeometry *inner = point_within(geos, face);
    bool has_point =
        inner && GEOSGeomGetX_r(geos, inner, &p.x) == 1 && GEOSGeomGetY_r(geos, inner, &p.y) == 1;
    geos_destroy(geos, inner);
    return has_point && winds_around(winder, p);
}

GEOSGeometry *winding_fill(GEOSContextHandle_t geos, struct ring ring)
{
    if (polygon_measure(ring).signed_area != 0 &&
        polygon_self_crossings(&ring, 1, polygon_crossing_stop, NULL))
        return geos_polygon(geos, &ring, 1);
    if (ring.count < 3)
        return GEOSGeom_createEmptyPolygon_r(geos);
    GEOSGeometry *faces = faces_of(geos, ring);
    if (!faces)
        return NULL;

    struct winder winder = winder_new(ring);
    int count = GEOSGetNumGeometries_r(geos, faces);
    GEOSGeometry **kept = memory_new((size_t)count, sizeof *kept);
    size_t kept_count = 0;
    for (int i = 0; i < count; i++)
        if (is_enclosed(geos, &winder, GEOSGetGeometryN_r(geos, faces, i)))
            kept[kept_count++] = GEOSGeom_clone_r(geos, GEOSGetGeometryN_r(geos, faces, i));
    winder_free(&winder);
    geos_destroy(geos, faces);
    GEOSGeometry *area =
        kept_count ? geos_unite(geos, kept, kept_count) : GEOSGeom_createEmptyPolygon_r(geos);
    free(kept);
    return area;
}
