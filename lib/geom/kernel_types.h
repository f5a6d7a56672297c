/* What the kernels read, and the table of what each can do. Private to lib/geom and its tests.
 * docs/geometry.md derives the error bound. */
#ifndef LIB_GEOM_KERNEL_TYPES_H
#define LIB_GEOM_KERNEL_TYPES_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/geom/index.h"
#include "lib/geom/outline.h"

/* Children of a node, in either tree. Also the floats in the widest vector and in a cache line. */
#define FANOUT 16

/* Where unused lanes lie: beyond everything real, and with a square that a float still holds. */
#define LANE_FAR 0x1p60F

/* A float distance is off by at most this much of |x| + |y| + the outline's extent. */
#define LANE_ERROR 0x1p-18F

/* A search of an edge tree skips boxes that could shorten its answer by less than this fraction.
 * Seen from afar, many boxes of a smooth outline are about equally near. */
#define TREE_SLACK 0x1p-5F

struct boxes {
    _Alignas(64) float min_x[FANOUT];
    float min_y[FANOUT], max_x[FANOUT], max_y[FANOUT];
};

/* The outline's edges, end to end. With w = y - start_y[i], a point lies
 *     unit_x * x + unit_y * w + along   from the middle of edge i, along it, and
 *     unit_y * x - unit_x * w + across  to its right, facing up.
 * A blank edge is LANE_FAR to the left of every point. Blanks join rings and fill the last line. */
struct edge_lanes {
    float *unit_x, *unit_y, *along, *across, *half_length;
    float *start_y; /* one longer than the rest: each edge ends where the next starts */
};

/* Each child is a span of edges: KERNEL_LANES of them, or a node of shorter spans. */
struct edge_node {
    struct boxes boxes;
    /* The heights of the span's loose ends: two, or four if it goes on to another ring. A ray
     * through the whole span meets it oddly if an odd number of these are above the ray. */
    float end_y[4][FANOUT];
    uint32_t
        first; /* the first child's place in `nodes` or, in the lowest nodes, among the spans */
    uint32_t count;
    bool lowest;
};

/* An outline in float, relative to `origin`. A circle has no edges. */
struct edges {
    struct point origin;
    float extent; /* no part of the outline is further from the origin */
    uint32_t count;
    struct edge_lanes lanes;
    const struct edge_node *root; /* NULL where trying every edge is quicker */
    struct edge_node *nodes;
    struct arc *arcs; /* with a tree, a second bound for each child; see curved_edge_bounds.h */
    struct segment *exact; /* the same edges in double, not shifted */
};

struct closest {
    float distance;
    uint32_t edges; /* a bit for each that may be the nearest */
};

/* A straight path in float. */
struct lane_path {
    float from_x, from_y, to_x, to_y;
    float normal_x, normal_y; /* a unit vector across it, or zero */
};

/* The part of an index node that a search reads. */
struct index_lanes {
    struct boxes boxes;
    const void *slots[FANOUT]; /* items in a leaf, else each child's struct index_lanes */
    bool is_leaf;
};

/* Finds boxes within `reach` of the path's end or, unless it is negative, `width` of the path. */
struct index_query {
    struct lane_path path;
    float reach, width;
};

/* More levels than an index that fits in memory has. */
#define INDEX_DEPTH_MAX 16

/* Groups have 8, 16 or 32 points, and a function for each size. */
#define GROUP_SIZES 3
#define GROUP_MIN 8

typedef void estimate_group_fn(const struct edges *edges, const struct point *points,
                               struct estimate *estimates);
typedef void gap_group_fn(const struct edges *edges, const struct point *points, double *gaps);

struct kernel {
    const char *name;

    /* One point against many edges: its signed distance. With a tree, that may be further from
     * zero than the truth by TREE_SLACK of itself. */
    float (*nearest)(const struct edges *edges, float x, float y);

    /* The same for at most KERNEL_LANES edges, given the most that a distance is off by. */
    struct closest (*closest_edges)(const struct edges *edges, float x, float y, float error);

    /* Many points against one edge at a time, and against the disc. */
    estimate_group_fn *estimate_group[GROUP_SIZES];
    gap_group_fn *gap_group[GROUP_SIZES];

    /* A bit for each of the KERNEL_LANES edges from `first` that may be within `reach`. */
    uint32_t (*edges_near)(const struct edges *edges, uint32_t first, const struct lane_path *path,
                           float reach);

    /* For each box, a squared distance that the path does not come within. */
    void (*box_gaps)(const struct boxes *boxes, const struct lane_path *path, float *squares);

    /* Appends the items found, and returns the distance to the nearest box passed over. */
    float (*search)(const struct index_lanes *root, const struct index_query *query,
                    struct index_hits *hits);
};

/* Only those for this architecture are defined; kernel_find() says which can run. */
extern const struct kernel kernel_scalar, kernel_avx2, kernel_avx512, kernel_neon;

/* AVX-512 borrows these, since eight points fill only half of its vector. */
estimate_group_fn kernel_avx2_estimate_8;
gap_group_fn kernel_avx2_gap_8;

/* Zeroed memory that starts a cache line. Release with lanes_free(), which accepts NULL. */
__attribute__((returns_nonnull)) void *lanes_new(size_t bytes);
void lanes_free(void *lanes);

static inline void boxes_set(struct boxes *boxes, size_t lane, struct box box)
{
    boxes->min_x[lane] = (float)box.min.x;
    boxes->min_y[lane] = (float)box.min.y;
    boxes->max_x[lane] = (float)box.max.x;
    boxes->max_y[lane] = (float)box.max.y;
}

static inline struct box boxes_get(const struct boxes *boxes, size_t lane)
{
    return (struct box){{boxes->min_x[lane], boxes->min_y[lane]},
                        {boxes->max_x[lane], boxes->max_y[lane]}};
}

/* The box of an unused lane: far from every point, and nothing in a union. */
#define BOX_NONE ((struct box){{LANE_FAR, LANE_FAR}, {-LANE_FAR, -LANE_FAR}})

#endif
