/* The polygon toolkit: editing, measuring and combining outlines on a plane.
 *
 * x runs to the right and y upward. A polygon is one closed line: edge i runs from point i to the
 * next, and the last point joins the first. A negative index counts from the end: -1 is the last.
 *
 * A call that fails changes nothing, except that it sets a polygon or region that it would have
 * made to NULL. Any number of threads may read one polygon while none changes it. Running out of
 * memory ends the process. */
#ifndef PICKET_POLYGON_H
#define PICKET_POLYGON_H

#include <stdbool.h>
#include <stddef.h>

#include <picket/export.h>

#define PICKET_POLYGON_POINTS_MAX 1000000
/* The largest coordinate or distance, either way from zero. */
#define PICKET_POLYGON_COORDINATE_MAX 1e9

typedef struct picket_polygon picket_polygon;
/* An area in any number of parts, each an outline with any number of holes. It never changes. */
typedef struct picket_region picket_region;

typedef struct picket_point {
    double x, y;
} picket_point;

typedef enum picket_polygon_status {
    PICKET_POLYGON_OK = 0,
    /* NULL, an index out of range, an unknown constant, or a number that is NaN or out of range. */
    PICKET_POLYGON_BAD_ARGUMENT = 1,
    PICKET_POLYGON_TOO_FEW_POINTS = 2,
    PICKET_POLYGON_TOO_MANY_POINTS = 3,
    PICKET_POLYGON_NO_AREA = 4,
    PICKET_POLYGON_SELF_CROSSING = 5,
    PICKET_POLYGON_APART = 6,
    PICKET_POLYGON_TOO_TANGLED = 7,
} picket_polygon_status;

/* A phrase for people, never NULL. */
PICKET_API const char *picket_polygon_status_text(picket_polygon_status status);

/* Making and editing */

/* Copies the points, which may be NULL if `count` is 0. Release with picket_polygon_free(). */
PICKET_API picket_polygon_status picket_polygon_new(const picket_point *points, size_t count,
                                                    picket_polygon **polygon);

/* Returns NULL for NULL. */
PICKET_API picket_polygon *picket_polygon_copy(const picket_polygon *polygon);

/* Accepts NULL. */
PICKET_API void picket_polygon_free(picket_polygon *polygon);

/* Returns 0 for NULL. */
PICKET_API size_t picket_polygon_count(const picket_polygon *polygon);

PICKET_API picket_polygon_status picket_polygon_point(const picket_polygon *polygon,
                                                      ptrdiff_t index, picket_point *point);

PICKET_API picket_polygon_status picket_polygon_append(picket_polygon *polygon, picket_point point);

/* `index` is the one that the new point will have: 0 makes it the first, and -1 the last. */
PICKET_API picket_polygon_status picket_polygon_insert(picket_polygon *polygon, ptrdiff_t index,
                                                       picket_point point);

PICKET_API picket_polygon_status picket_polygon_reverse(picket_polygon *polygon);

/* Reverses the points if they run the other way. NO_AREA if they run neither way. */
PICKET_API picket_polygon_status picket_polygon_set_clockwise(picket_polygon *polygon,
                                                              bool clockwise);

/* Cuts each edge into `pieces` equal ones, at least 1. */
PICKET_API picket_polygon_status picket_polygon_subdivide(picket_polygon *polygon, size_t pieces);

/* Cuts each edge into the fewest equal pieces that are no longer than `length`, which is above 0.
 */
PICKET_API picket_polygon_status picket_polygon_subdivide_to(picket_polygon *polygon,
                                                             double length);

/* Drops each point within `distance` of the last one kept, and those at the end that are as near
 * to the first. TOO_FEW_POINTS if fewer than three would stay. */
PICKET_API picket_polygon_status picket_polygon_merge_points(picket_polygon *polygon,
                                                             double distance);

/* Puts the points in counter-clockwise order about their mean, starting from the direction of +x;
 * of two in one direction, the nearer comes first. */
PICKET_API picket_polygon_status picket_polygon_sort(picket_polygon *polygon);

/* Measures. The first after an edit takes linear time, and the rest constant time. Those that
 * return a status give TOO_FEW_POINTS for a polygon without points. */

typedef enum picket_winding {
    PICKET_WINDING_CLOCKWISE = -1,
    PICKET_WINDING_NONE = 0, /* a signed area of 0, or NULL */
    PICKET_WINDING_COUNTER_CLOCKWISE = 1,
} picket_winding;

PICKET_API picket_winding picket_polygon_winding(const picket_polygon *polygon);

/* Positive if counter-clockwise; lobes that run opposite ways cancel. Both are NaN for NULL. */
PICKET_API double picket_polygon_signed_area(const picket_polygon *polygon);
PICKET_API double picket_polygon_area(const picket_polygon *polygon);

PICKET_API picket_polygon_status picket_polygon_bounds(const picket_polygon *polygon,
                                                       picket_point *min, picket_point *max);

/* The centre of the area or, if there is none, the mean of the points. */
PICKET_API picket_polygon_status picket_polygon_centroid(const picket_polygon *polygon,
                                                         picket_point *centroid);

/* From the centroid to the furthest point: 0 without points, and NaN for NULL. */
PICKET_API double picket_polygon_radius(const picket_polygon *polygon);

/* The point with the least y and, among those, the least x. It is always a convex corner. */
PICKET_API picket_polygon_status picket_polygon_lowest(const picket_polygon *polygon,
                                                       size_t *index);

/* Crossings. Whether edges meet is decided exactly, and touching counts. An edge holds its first
 * point but not its last, so a meeting at a corner is told once. Repeated neighbours do no harm. */

typedef struct picket_crossing {
    picket_point at; /* for edges that run along each other, one point that they share */
    size_t first_edge, second_edge;
} picket_crossing;

/* Returns whether to go on. It must not change or free the polygons. */
typedef bool picket_crossing_fn(const picket_crossing *crossing, void *context);

/* Calls `visit` once for each pair of edges that meet, in no particular order. Returns OK even if
 * `visit` stopped it. */
PICKET_API picket_polygon_status picket_polygon_crossings(const picket_polygon *first,
                                                          const picket_polygon *second,
                                                          picket_crossing_fn *visit, void *context);

/* Whether the outlines meet; one wholly inside the other does not. False for NULL. */
PICKET_API bool picket_polygon_crosses(const picket_polygon *first, const picket_polygon *second);

/* Whether the outline meets itself, and one place where it does. `where` may be NULL. False for a
 * NULL polygon. */
PICKET_API bool picket_polygon_self_intersects(const picket_polygon *polygon,
                                               picket_crossing *where);

typedef enum picket_holder {
    PICKET_HOLDER_NEITHER = 0,
    PICKET_HOLDER_FIRST = 1, /* the first polygon holds the second */
    PICKET_HOLDER_SECOND = 2,
} picket_holder;

/* The least distance between the outlines: 0 if they meet, and negative if one holds the other.
 * `holder` may be NULL. TOO_FEW_POINTS unless each has three. */
PICKET_API picket_polygon_status picket_polygon_distance(const picket_polygon *first,
                                                         const picket_polygon *second,
                                                         double *distance, picket_holder *holder);

/* New shapes. Each needs three points in every polygon, and gives TOO_TANGLED if the result cannot
 * be worked out. Outlines come out counter-clockwise, and holes clockwise. */

/* The outer edge of the two together, with any holes filled. APART if they share neither area nor
 * a stretch of edge; SELF_CROSSING if either meets itself. */
PICKET_API picket_polygon_status picket_polygon_union(const picket_polygon *first,
                                                      const picket_polygon *second,
                                                      picket_polygon **united);

/* Valid parts that cover all that `outline` winds around, less all that the holes wind around.
 * `holes` may be NULL if `hole_count` is 0. NO_AREA if nothing is left, and TOO_TANGLED past
 * 100,000 crossings. */
PICKET_API picket_polygon_status picket_polygon_repair(const picket_polygon *outline,
                                                       const picket_polygon *const *holes,
                                                       size_t hole_count, picket_region **repaired);

typedef enum picket_corner {
    PICKET_CORNER_ROUND = 0,
    PICKET_CORNER_MITRE = 1, /* cut off at four times the distance from the corner */
    PICKET_CORNER_BEVEL = 2,
} picket_corner;

/* Moves the outline outward by `distance`, or inward if that is negative. Growing may close a bay
 * into a hole, and shrinking may leave several parts, or NO_AREA. SELF_CROSSING if it meets itself.
 */
PICKET_API picket_polygon_status picket_polygon_grow(const picket_polygon *polygon, double distance,
                                                     picket_corner corner, picket_region **grown);

/* Regions. Parts are in order of area, the largest first. For NULL or an index out of range these
 * give 0 or NULL. The polygons belong to the region: copy one to edit or keep it. */

PICKET_API size_t picket_region_part_count(const picket_region *region);
PICKET_API const picket_polygon *picket_region_outline(const picket_region *region, size_t part);
PICKET_API size_t picket_region_hole_count(const picket_region *region, size_t part);
PICKET_API const picket_polygon *picket_region_hole(const picket_region *region, size_t part,
                                                    size_t hole);

/* Accepts NULL. */
PICKET_API void picket_region_free(picket_region *region);

#endif
