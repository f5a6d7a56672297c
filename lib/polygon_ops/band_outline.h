/* Lines for drawing a zone and its band. They are pictures, and decide nothing. Any thread may
 * call these while the zone lives. */
#ifndef LIB_POLYGON_OPS_BAND_OUTLINE_H
#define LIB_POLYGON_OPS_BAND_OUTLINE_H

#include "lib/config/zone.h"
#include "lib/polygon_ops/region.h"

enum band_style {
    /* The true boundary, to within 1% of `ring` in shallow dents and 0.03% around corners. */
    BAND_ROUND,
    /* Few points, with mitred corners and the sharpest trimmed. It lies outside the true boundary
     * at corners, and never more than 3% of `ring` inside it. */
    BAND_MITRED,
};

/* All within `ring` of the zone; no parts if `ring` is 0 or GEOS fails. Release with region_free().
 */
struct region band_region(const struct zone *zone, enum band_style style);

/* The zone itself as one part, a circle as points. Release with region_free(). */
struct region band_zone_region(const struct zone *zone);

/* Those two as a list of polygons, each a list of rings, each a list of [x, y]. The outer ring is
 * first and counter-clockwise, holes are clockwise, and no ring repeats its first point. Numbers
 * are rounded to band_decimals() of the zone's box and `ring`. */
struct value band_to_value(const struct zone *zone, enum band_style style, struct arena *arena);
struct value band_zone_to_value(const struct zone *zone, struct arena *arena);

/* Decimal places that keep points within 0.01% of the box's narrower side, and of `width` unless
 * that is 0: at least 2, and at most 12. */
int band_decimals(struct box box, double width);

/* Rounds to `decimals` places, and never to -0. */
double band_round(double number, int decimals);

#endif
