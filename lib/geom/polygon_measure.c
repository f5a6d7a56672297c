/* The public polygon's area, bounds, centroid and the like. */
#include <math.h>

#include "lib/geom/polygon.h"

double picket_polygon_signed_area(const picket_polygon *polygon)
{
    return polygon ? polygon_measures_of(polygon).signed_area : NAN;
}

double picket_polygon_area(const picket_polygon *polygon)
{
    return fabs(picket_polygon_signed_area(polygon));
}

picket_winding picket_polygon_winding(const picket_polygon *polygon)
{
    double area = picket_polygon_signed_area(polygon);
    if (area > 0)
        return PICKET_WINDING_COUNTER_CLOCKWISE;
    return area < 0 ? PICKET_WINDING_CLOCKWISE : PICKET_WINDING_NONE;
}

double picket_polygon_radius(const picket_polygon *polygon)
{
    return polygon ? polygon_measures_of(polygon).disc.radius : NAN;
}

picket_polygon_status picket_polygon_bounds(const picket_polygon *polygon, picket_point *min,
                                            picket_point *max)
{
    if (!polygon || !min || !max)
        return PICKET_POLYGON_BAD_ARGUMENT;
    if (picket_polygon_count(polygon) == 0)
        return PICKET_POLYGON_TOO_FEW_POINTS;
    struct box box = polygon_measures_of(polygon).box;
    *min = (picket_point){box.min.x, box.min.y};
    *max = (picket_point){box.max.x, box.max.y};
    return PICKET_POLYGON_OK;
}

picket_polygon_status picket_polygon_centroid(const picket_polygon *polygon, picket_point *centroid)
{
    if (!polygon || !centroid)
        return PICKET_POLYGON_BAD_ARGUMENT;
    if (picket_polygon_count(polygon) == 0)
        return PICKET_POLYGON_TOO_FEW_POINTS;
    struct point center = polygon_measures_of(polygon).disc.center;
    *centroid = (picket_point){center.x, center.y};
    return PICKET_POLYGON_OK;
}

picket_polygon_status picket_polygon_lowest(const picket_polygon *polygon, size_t *index)
{
    if (!polygon || !index)
        return PICKET_POLYGON_BAD_ARGUMENT;
    if (picket_polygon_count(polygon) == 0)
        return PICKET_POLYGON_TOO_FEW_POINTS;
    *index = polygon_measures_of(polygon).lowest;
    return PICKET_POLYGON_OK;
}
