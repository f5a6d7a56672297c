/* Points and boxes on the ground: x is drawn to the right and y upward. */
#ifndef LIB_GEOM_POINT_H
#define LIB_GEOM_POINT_H

/* The largest coordinate, either way from zero, of a zone or a position. */
#define COORDINATE_MAX 1e9

struct point {
    double x, y;
};

struct box {
    struct point min, max;
};

/* The cosine and sine of an angle, exact at quarter turns and the same on every system. */
struct point point_direction(double degrees);

static inline struct box box_grow(struct box box, double by)
{
    return (struct box){{box.min.x - by, box.min.y - by}, {box.max.x + by, box.max.y + by}};
}

#endif
