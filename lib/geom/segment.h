/* The double-precision arithmetic that decides. */
#ifndef LIB_GEOM_SEGMENT_H
#define LIB_GEOM_SEGMENT_H

#include <math.h>
#include <stdbool.h>

#include "lib/geom/point.h"

/* From the lower end to the upper, or from left to right if level. With this one order, an
 * outline gives the same bits in either winding. */
struct segment {
    struct point a, b;
};

/* Unlike fmin() and fmax(), each of these is one instruction. Neither is ever given a NaN. */
static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

static inline struct point point_minus(struct point a, struct point b)
{
    return (struct point){a.x - b.x, a.y - b.y};
}

static inline double point_dot(struct point a, struct point b)
{
    return a.x * b.x + a.y * b.y;
}

static inline double point_cross(struct point a, struct point b)
{
    return a.x * b.y - a.y * b.x;
}

static inline double point_length(struct point a)
{
    return sqrt(point_dot(a, a));
}

static inline struct point box_center(struct box box)
{
    return (struct point){(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2};
}

static inline struct box box_union(struct box a, struct box b)
{
    return (struct box){{lesser(a.min.x, b.min.x), lesser(a.min.y, b.min.y)},
                        {greater(a.max.x, b.max.x), greater(a.max.y, b.max.y)}};
}

/* A unit vector across the line between two points, or zero if they are too close to have one. */
static inline struct point normal_between(struct point a, struct point b)
{
    struct point along = point_minus(b, a);
    double length = point_length(along);
    return length > 0x1p-100 ? (struct point){along.y / length, -along.x / length}
                             : (struct point){0, 0};
}

static inline struct segment segment_between(struct point a, struct point b)
{
    bool ordered = a.y < b.y || (a.y == b.y && a.x <= b.x);
    return ordered ? (struct segment){a, b} : (struct segment){b, a};
}

/* Positive to the left of the segment, and zero on its line. */
static inline double segment_side(struct segment s, struct point p)
{
    return point_cross(point_minus(s.b, s.a), point_minus(p, s.a));
}

/* Never forms the nearest point, whose rounding would lift a point on a slope off it. */
static inline double segment_distance(struct segment s, struct point p)
{
    struct point along = point_minus(s.b, s.a), from_a = point_minus(p, s.a);
    struct point from_b = point_minus(p, s.b);
    if (point_dot(from_a, along) <= 0)
        return point_length(from_a);
    if (point_dot(from_b, along) >= 0)
        return point_length(from_b);
    if (along.x == 0)
        return fabs(from_a.x);
    if (along.y == 0)
        return fabs(from_a.y);
    double length = point_length(along);
    return length > 0 ? fabs(point_cross(along, from_a)) / length : point_length(from_a);
}

/* Whether a ray from `p` to the right meets it. The upper end is left out, so that a ray through
 * a vertex counts once where the outline passes it and evenly where the outline turns back. */
static inline bool segment_meets_ray(struct segment s, struct point p)
{
    return s.a.y <= p.y && p.y < s.b.y && segment_side(s, p) > 0;
}

static inline bool segment_separates(struct segment s, struct segment other)
{
    double a = segment_side(s, other.a), b = segment_side(s, other.b);
    return (a < 0 && b > 0) || (a > 0 && b < 0);
}

/* For segments along one line the sides are rounding noise, so their boxes must meet too. */
static inline bool segments_cross(struct segment s, struct segment t)
{
    return s.a.y <= t.b.y && t.a.y <= s.b.y && lesser(s.a.x, s.b.x) <= greater(t.a.x, t.b.x) &&
           lesser(t.a.x, t.b.x) <= greater(s.a.x, s.b.x) && segment_separates(s, t) &&
           segment_separates(t, s);
}

static inline double segments_distance(struct segment s, struct segment t)
{
    if (segments_cross(s, t))
        return 0;
    return lesser(lesser(segment_distance(s, t.a), segment_distance(s, t.b)),
                  lesser(segment_distance(t, s.a), segment_distance(t, s.b)));
}

#endif
