/* GEOS grows a polygon by moving every edge and untangling the result. On a jagged outline each
 * moved edge crosses most of the others, which takes quadratic time and memory. So a long outline
 * is grown in short spans, whose union sheds the buried edges as it goes. That needs round corners:
 * with others the spans would not overlap, and would leave cracks. */
#include <math.h>
#include <stdlib.h>

#include "lib/geom/polygon.h"
#include "lib/polygon_ops/geos.h"

/* Chords then stray from an arc by 0.03% of its radius. */
#define QUADRANT_CHORDS 32
#define WHOLE_EDGES_MAX 256
#define SPAN_EDGES 32
/* GEOS smooths away dents shallower than this fraction of the distance before it grows a shape. */
#define SMOOTHING 0.01

/* Destroys `geometry`. */
static GEOSGeometry *buffer(GEOSContextHandle_t geos, GEOSGeometry *geometry, double distance,
                            enum corner corner)
{
    static const int joins[] = {[CORNER_ROUND] = GEOSBUF_JOIN_ROUND,
                                [CORNER_MITRE] = GEOSBUF_JOIN_MITRE,
                                [CORNER_BEVEL] = GEOSBUF_JOIN_BEVEL};
    if (!geometry)
        return NULL;
    GEOSGeometry *grown = GEOSBufferWithStyle_r(geos, geometry, distance, QUADRANT_CHORDS,
                                                GEOSBUF_CAP_ROUND, joins[corner], REGION_MITRE_MAX);
    geos_destroy(geos, geometry);
    return grown;
}

/* All within `distance` of the rings, on both sides. */
static GEOSGeometry *strip_along(GEOSContextHandle_t geos, const struct ring *rings, size_t count,
                                 double distance)
{
    ARRAY(GEOSGeometry *) spans = {0};
    for (const struct ring *ring = rings; ring < rings + count; ring++)
        for (size_t first = 0; first < ring->count; first += SPAN_EDGES) {
            size_t edges = ring->count - first < SPAN_EDGES ? ring->count - first : SPAN_EDGES;
            GEOSGeometry *span = geos_line(geos, *ring, first, edges);
            *ARRAY_ADD(&spans) = buffer(geos, span, distance, CORNER_ROUND);
        }
    GEOSGeometry *strip = geos_unite(geos, spans.items, spans.count);
    free(spans.items);
    return strip;
}

static GEOSGeometry *grow_in_spans(GEOSContextHandle_t geos, const struct ring *rings, size_t count,
                                   double distance)
{
    GEOSGeometry *both[] = {geos_polygon(geos, rings, count),
                            strip_along(geos, rings, count, fabs(distance))};
    return distance > 0 ? geos_unite(geos, both, 2) : geos_subtract(geos, both[0], both[1]);
}

/* Where the arcs of neighbouring spans graze each other, their chords can enclose a sliver. */
static void drop_slivers(struct part *part, double width)
{
    size_t kept = 1;
    for (size_t i = 1; i < part->count; i++) {
        struct polygon_measures hole = polygon_measure(part->rings[i]);
        if (2 * fabs(hole.signed_area) > width * hole.perimeter)
            part->rings[kept++] = part->rings[i];
        else
            free(part->rings[i].points);
    }
    part->count = kept;
}

bool region_grow(const struct ring *rings, size_t count, double distance, enum corner corner,
                 struct region *region)
{
    size_t edges = 0;
    for (size_t i = 0; i < count; i++)
        edges += rings[i].count;
    bool in_spans = corner == CORNER_ROUND && edges > WHOLE_EDGES_MAX && distance != 0;

    GEOSContextHandle_t geos = GEOS_init_r();
    GEOSGeometry *grown = in_spans
                              ? grow_in_spans(geos, rings, count, distance)
                              : buffer(geos, geos_polygon(geos, rings, count), distance, corner);
    bool done = geos_to_region(geos, grown, region);
    GEOS_finish_r(geos);
    for (size_t i = 0; in_spans && i < region->count; i++)
        drop_slivers(&region->parts[i], distance * SMOOTHING);
    return done;
}
