/* A zone's shape, prepared for asking how far points are from it. It never changes once made, so
 * threads and worlds may share it. Distances are to the nearest edge, negative inside. */
#ifndef LIB_GEOM_OUTLINE_H
#define LIB_GEOM_OUTLINE_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/geom/kernel.h"
#include "lib/geom/point.h"

/* A closed line; the last point joins the first. */
struct ring {
    struct point *points;
    size_t count;
};

/* A circle that holds the whole outline, centred on its centroid. */
struct disc {
    struct point center;
    double radius;
};

struct outline;

/* The first ring is the outer edge and the others are holes, in either winding. Copies them.
 * Requires at least three points in each. Release each of these with outline_free(). */
struct outline *outline_new_polygon(const struct ring *rings, size_t count);
struct outline *outline_new_circle(struct point center, double radius);
/* Angles are degrees clockwise; quarter turns are exact. */
struct outline *outline_new_rectangle(struct point center, struct point size, double angle);
/* A polygon within 0.05% of the larger radius; an exact circle if the radii are equal. */
struct outline *outline_new_ellipse(struct point center, struct point radii, double angle);

/* Accepts NULL. */
void outline_free(struct outline *outline);

struct box outline_box(const struct outline *outline);
struct disc outline_disc(const struct outline *outline);

/* The rings that the outline is made of; none for a circle, which is its disc. */
const struct ring *outline_rings(const struct outline *outline, size_t *count);

/* The distance that decides: double precision, +0 on the outline, and the same bits with every
 * kernel, which only serves to skip edges. */
double outline_distance(const struct outline *outline, const struct kernel *kernel, struct point p);

/* Bounds that are sure to hold outline_distance(). */
struct estimate {
    double low, high;
};

/* One point against 32 edges at a time, in float. */
struct estimate outline_estimate(const struct outline *outline, const struct kernel *kernel,
                                 struct point p);

/* Up to KERNEL_LANES points against one edge at a time, in float. */
void outline_estimate_group(const struct outline *outline, const struct kernel *kernel,
                            const struct point *points, size_t count, struct estimate *estimates);

/* The early reject: how far `p` is outside the disc, which is never more than its distance. */
double outline_gap(const struct outline *outline, struct point p);

/* The early reject for up to KERNEL_LANES points: each gap is at most outline_gap(). */
void outline_gap_group(const struct outline *outline, const struct kernel *kernel,
                       const struct point *points, size_t count, double *gaps);

/* The least distance along the straight path from `from` to `to`, or 0 if it touches the inside.
 * Exact, and the same with every kernel, up to `limit`; past that, any value above `limit`. */
double outline_path_distance(const struct outline *outline, const struct kernel *kernel,
                             struct point from, struct point to, double limit);

#endif
