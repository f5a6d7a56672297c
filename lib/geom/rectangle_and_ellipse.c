/* Rectangles and ellipses, as polygons. */
#include <math.h>

#include "lib/base/memory.h"
#include "lib/geom/outline.h"

/* Chords of an ellipse at even steps of its parameter stray by at most 1 - cos(pi / n) of the
 * larger radius: 0.03% here. A multiple of four puts a point at each end of both axes. */
#define ELLIPSE_POINTS 128

/* Turns the points clockwise about zero, then moves zero to `center`. */
static struct outline *place(struct point *points, size_t count, struct point center, double angle)
{
    struct point turn = point_direction(angle);
    for (size_t i = 0; i < count; i++) {
        struct point p = points[i];
        points[i].x = center.x + (p.x * turn.x + p.y * turn.y);
        points[i].y = center.y + (p.y * turn.x - p.x * turn.y);
    }
    return outline_new_polygon(&(struct ring){points, count}, 1);
}

struct outline *outline_new_rectangle(struct point center, struct point size, double angle)
{
    double x = size.x / 2, y = size.y / 2;
    struct point corners[] = {{-x, -y}, {x, -y}, {x, y}, {-x, y}};
    return place(corners, COUNT_OF(corners), center, angle);
}

struct outline *outline_new_ellipse(struct point center, struct point radii, double angle)
{
    if (radii.x == radii.y)
        return outline_new_circle(center, radii.x);
    struct point points[ELLIPSE_POINTS];
    for (int i = 0; i < ELLIPSE_POINTS; i++) {
        struct point direction = point_direction(i * (360.0 / ELLIPSE_POINTS));
        points[i] = (struct point){radii.x * direction.x, radii.y * direction.y};
    }
    return place(points, ELLIPSE_POINTS, center, angle);
}
