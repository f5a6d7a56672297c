/* The kernels, written once. Each kernel_*.c includes this after defining:
 *
 *   lanes, WIDTH        a vector of WIDTH floats, with + - *
 *   TARGET, INLINE      attributes for a function that may use the instruction set
 *   splat, load, store
 *   mul_add(a, b, c)    c + a * b, fused or not; mul_sub(a, b, c) is c - a * b
 *   least, most, magnitude, root
 *   least_above(a, b, limit)       least(a, b) where b is above the limit, else a
 *   overhang(a, half)   how far |a| is past `half`, or zero; its sign does not matter
 *   flip(a, b)          a's sign flipped if b is negative; the other bits are noise
 *   FLIP_TWICE(a, b, c) flip(flip(a, b), c), if that is one instruction
 *   crossing(a, b, c)   negative if c is, and just one of a and b; the other bits are noise
 *   with_sign(a, b)     a, which is not negative, with the sign of b
 *   negatives(a), at_most(a, b)    a bit for each lane
 *   lowest(a)           the least lane
 *   load_points, store_estimates, store_doubles    WIDTH of each, to and from double
 */
#ifndef LIB_GEOM_KERNEL_BODY_H
#define LIB_GEOM_KERNEL_BODY_H

#include <math.h>

#include "lib/geom/kernel_types.h"

#define UNROLLED _Pragma("GCC unroll 4")

/* The vectors of points that go through the edges together. More would not stay in registers. */
#define ABREAST 2

struct edge {
    lanes unit_x, unit_y, along, across, half_length;
};

/* A point in the frame of an edge. */
struct offset {
    lanes along, across;
};

INLINE struct edge edges_across_lanes(const struct edge_lanes *e, size_t i)
{
    return (struct edge){load(e->unit_x + i), load(e->unit_y + i), load(e->along + i),
                         load(e->across + i), load(e->half_length + i)};
}

/* `rise` is y less the edge's start. Taking that difference first keeps the sign of `across`
 * right for a point that is level with a nearly level edge, however far past its end. */
INLINE struct offset offset_from(struct edge edge, lanes x, lanes rise)
{
    return (struct offset){mul_add(edge.unit_y, rise, mul_add(edge.unit_x, x, edge.along)),
                           mul_sub(edge.unit_x, rise, mul_add(edge.unit_y, x, edge.across))};
}

INLINE lanes square_of(lanes a, lanes b)
{
    return mul_add(a, a, b * b);
}

INLINE lanes square_to_edge(struct edge edge, struct offset offset)
{
    return square_of(overhang(offset.along, edge.half_length), offset.across);
}

/* The gap between two ranges, or zero. */
INLINE lanes gap_between(lanes low, lanes high, lanes other_low, lanes other_high)
{
    return most(most(low - other_high, other_low - high), splat(0));
}

INLINE lanes square_to_boxes(const struct boxes *boxes, size_t i, lanes x, lanes y)
{
    return square_of(gap_between(load(boxes->min_x + i), load(boxes->max_x + i), x, x),
                     gap_between(load(boxes->min_y + i), load(boxes->max_y + i), y, y));
}

/* Many points against one edge */

/* AVX-512 splats an operand from memory for nothing, while a splat into a register takes the
 * place of arithmetic. Hiding that an index is the same makes each vector read its own operands. */
INLINE size_t reread(size_t index)
{
    if (WIDTH == 16)
        __asm__ volatile("" : "+r"(index));
    return index;
}

/* Takes edge `i` into `square`, and moves `rise` on to the next. Returns its crossings. */
INLINE lanes pass_edge(const struct edge_lanes *e, size_t i, lanes x, lanes y, lanes *rise,
                       lanes *square)
{
    size_t again = reread(i);
    struct edge edge = {splat(e->unit_x[i]), splat(e->unit_y[i]), splat(e->along[again]),
                        splat(e->across[again]), splat(e->half_length[i])};
    struct offset offset = offset_from(edge, x, *rise);
    lanes next_rise = y - splat(e->start_y[again + 1]);
    lanes crossed = crossing(*rise, next_rise, offset.across);
    *square = least(*square, square_to_edge(edge, offset));
    *rise = next_rise;
    return crossed;
}

INLINE void distances_abreast(const struct edges *edges, const lanes *x, const lanes *y,
                              int vectors, lanes *distances)
{
    const struct edge_lanes *e = &edges->lanes;
    lanes rise[ABREAST], square[ABREAST], inside[ABREAST];
    UNROLLED
    for (int v = 0; v < vectors; v++) {
        rise[v] = y[v] - splat(e->start_y[0]);
        square[v] = splat(INFINITY);
        inside[v] = splat(0);
    }
    size_t i = 0;
#ifdef FLIP_TWICE
    for (; i + 1 < edges->count; i += 2) {
        UNROLLED
        for (int v = 0; v < vectors; v++) {
            lanes first = pass_edge(e, i, x[v], y[v], &rise[v], &square[v]);
            lanes second = pass_edge(e, i + 1, x[v], y[v], &rise[v], &square[v]);
            inside[v] = FLIP_TWICE(inside[v], first, second);
        }
    }
#endif
    for (; i < edges->count; i++) {
        UNROLLED
        for (int v = 0; v < vectors; v++)
            inside[v] = flip(inside[v], pass_edge(e, i, x[v], y[v], &rise[v], &square[v]));
    }
    UNROLLED
    for (int v = 0; v < vectors; v++)
        distances[v] = with_sign(root(square[v]), inside[v]);
}

INLINE void estimate_group(const struct edges *edges, const struct point *points, int count,
                           struct estimate *estimates)
{
    int vectors = count >= ABREAST * WIDTH ? ABREAST : 1;
    for (int i = 0; i < count; i += vectors * WIDTH) {
        lanes x[ABREAST], y[ABREAST], distances[ABREAST];
        UNROLLED
        for (int v = 0; v < vectors; v++)
            load_points(points + i + v * WIDTH, edges->origin, &x[v], &y[v]);
        distances_abreast(edges, x, y, vectors, distances);
        UNROLLED
        for (int v = 0; v < vectors; v++) {
            lanes size = magnitude(x[v]) + magnitude(y[v]) + splat(edges->extent);
            store_estimates(estimates + i + v * WIDTH,
                            mul_sub(size, splat(LANE_ERROR), distances[v]),
                            mul_add(size, splat(LANE_ERROR), distances[v]));
        }
    }
}

INLINE void gap_group(const struct edges *edges, const struct point *points, int count,
                      double *gaps)
{
    lanes radius = splat(edges->extent * (1 + LANE_ERROR));
    for (int i = 0; i < count; i += WIDTH) {
        lanes x, y;
        load_points(points + i, edges->origin, &x, &y);
        store_doubles(gaps + i, root(square_of(x, y)) * splat(1 - LANE_ERROR) - radius);
    }
}

/* Defines the two functions for groups of `count` points. */
#define GROUP_FUNCTIONS(linkage, prefix, count)                                                    \
    linkage TARGET void prefix##_estimate_##count(                                                 \
        const struct edges *edges, const struct point *points, struct estimate *estimates)         \
    {                                                                                              \
        estimate_group(edges, points, count, estimates);                                           \
    }                                                                                              \
    linkage TARGET void prefix##_gap_##count(const struct edges *edges,                            \
                                             const struct point *points, double *gaps)             \
    {                                                                                              \
        gap_group(edges, points, count, gaps);                                                     \
    }

GROUP_FUNCTIONS(static, group, 16)
GROUP_FUNCTIONS(static, group, 32)

/* One point against many edges */

struct nearest {
    float square;
    unsigned crossings; /* of a ray to the right; only the lowest bit counts */
};

INLINE float signed_root(struct nearest found)
{
    return sqrtf(found.square) * (float)(1 - 2 * (int)(found.crossings & 1));
}

/* Unless `squares` is NULL, it gets the squared distance to each edge. */
INLINE struct nearest nearest_in_span(const struct edge_lanes *e, size_t first, size_t end, lanes x,
                                      lanes y, float *squares)
{
    lanes square = splat(INFINITY), inside = splat(0);
    for (size_t i = first; i < end; i += WIDTH) {
        struct edge edge = edges_across_lanes(e, i);
        lanes rise = y - load(e->start_y + i), next_rise = y - load(e->start_y + i + 1);
        struct offset offset = offset_from(edge, x, rise);
        square = least(square, square_to_edge(edge, offset));
        if (squares)
            store(squares + (i - first), square_to_edge(edge, offset));
        inside = flip(inside, crossing(rise, next_rise, offset.across));
    }
    return (struct nearest){lowest(square), (unsigned)__builtin_popcount(negatives(inside))};
}

/* A bit for each child that a ray from the point meets oddly, if the point is outside its box. */
INLINE unsigned children_crossed(const struct edge_node *node, lanes x, lanes y)
{
    unsigned crossed = 0;
    UNROLLED
    for (int i = 0; i < FANOUT; i += WIDTH) {
        lanes a = flip(y - load(node->end_y[0] + i), y - load(node->end_y[1] + i));
        lanes b = flip(y - load(node->end_y[2] + i), y - load(node->end_y[3] + i));
        crossed |= negatives(crossing(a, b, x - load(node->boxes.min_x + i))) << i;
    }
    return crossed;
}

INLINE unsigned children_within(const float *squares, float limit)
{
    unsigned within = 0;
    UNROLLED
    for (int i = 0; i < FANOUT; i += WIDTH)
        within |= at_most(load(squares + i), splat(limit)) << i;
    return within;
}

/* Opens the nearest box, then any that could still hold a nearer edge. Those always include the
 * boxes that hold the point, and the ray's crossings with the others follow from their ends. */
TARGET static struct nearest nearest_in_node(const struct edges *edges,
                                             const struct edge_node *node, float x, float y,
                                             struct nearest found)
{
    const float keep = (1 - TREE_SLACK) * (1 - TREE_SLACK);
    _Alignas(64) float squares[FANOUT];
    lanes closest = splat(INFINITY);
    UNROLLED
    for (int i = 0; i < FANOUT; i += WIDTH) {
        lanes square = square_to_boxes(&node->boxes, i, splat(x), splat(y));
        store(squares + i, square);
        closest = least(closest, square);
    }
    unsigned shut = (1U << FANOUT) - 1;
    unsigned open = children_within(squares, lowest(closest));
    do {
        unsigned lane = (unsigned)__builtin_ctz(open);
        size_t child = node->first + lane;
        if (node->lowest) {
            struct nearest span =
                nearest_in_span(&edges->lanes, child * KERNEL_LANES, (child + 1) * KERNEL_LANES,
                                splat(x), splat(y), NULL);
            found.square = span.square < found.square ? span.square : found.square;
            found.crossings += span.crossings;
        } else {
            found = nearest_in_node(edges, &edges->nodes[child], x, y, found);
        }
        shut &= ~(1U << lane);
        open = shut & children_within(squares, found.square * keep);
    } while (open);
    found.crossings += __builtin_popcount(shut & children_crossed(node, splat(x), splat(y)));
    return found;
}

TARGET static float nearest(const struct edges *edges, float x, float y)
{
    struct nearest found =
        edges->root ? nearest_in_node(edges, edges->root, x, y, (struct nearest){INFINITY, 0})
                    : nearest_in_span(&edges->lanes, 0, edges->count, splat(x), splat(y), NULL);
    return signed_root(found);
}

TARGET static struct closest closest_edges(const struct edges *edges, float x, float y, float error)
{
    const struct edge_lanes *e = &edges->lanes;
    _Alignas(64) float squares[KERNEL_LANES];
    struct nearest found = nearest_in_span(e, 0, edges->count, splat(x), splat(y), squares);
    float reach = sqrtf(found.square) + 2 * error;
    uint32_t near = 0;
    for (uint32_t i = 0; i < edges->count; i += WIDTH)
        near |= at_most(load(squares + i), splat(reach * reach)) << i;
    return (struct closest){signed_root(found), near};
}

/* Paths */

/* Measures from each edge to the box that the path has in that edge's frame. */
TARGET static uint32_t edges_near(const struct edges *edges, uint32_t first,
                                  const struct lane_path *path, float reach)
{
    const struct edge_lanes *e = &edges->lanes;
    uint32_t near = 0;
    for (uint32_t lane = 0; lane < KERNEL_LANES && first + lane < edges->count; lane += WIDTH) {
        struct edge edge = edges_across_lanes(e, first + lane);
        lanes start_y = load(e->start_y + first + lane), zero = splat(0);
        struct offset a = offset_from(edge, splat(path->from_x), splat(path->from_y) - start_y);
        struct offset b = offset_from(edge, splat(path->to_x), splat(path->to_y) - start_y);
        lanes along = gap_between(least(a.along, b.along), most(a.along, b.along),
                                  zero - edge.half_length, edge.half_length);
        lanes across = gap_between(least(a.across, b.across), most(a.across, b.across), zero, zero);
        near |= at_most(square_of(along, across), splat(reach * reach)) << lane;
    }
    return near;
}

/* The wider of two gaps: between each box and the path's own, and between it and the path's line.
 * A box that the path misses has one or the other. */
INLINE lanes path_square_to_boxes(const struct boxes *boxes, size_t i, const struct lane_path *path)
{
    lanes min_x = load(boxes->min_x + i), max_x = load(boxes->max_x + i);
    lanes min_y = load(boxes->min_y + i), max_y = load(boxes->max_y + i);
    lanes x = splat(path->from_x), y = splat(path->from_y);
    lanes to_x = splat(path->to_x), to_y = splat(path->to_y), zero = splat(0);
    lanes apart = square_of(gap_between(min_x, max_x, least(x, to_x), most(x, to_x)),
                            gap_between(min_y, max_y, least(y, to_y), most(y, to_y)));
    lanes left = (min_x - x) * splat(path->normal_x), right = (max_x - x) * splat(path->normal_x);
    lanes below = (min_y - y) * splat(path->normal_y), above = (max_y - y) * splat(path->normal_y);
    lanes aside = gap_between(least(left, right) + least(below, above),
                              most(left, right) + most(below, above), zero, zero);
    return most(apart, aside * aside);
}

TARGET static void box_gaps(const struct boxes *boxes, const struct lane_path *path, float *squares)
{
    for (int i = 0; i < FANOUT; i += WIDTH)
        store(squares + i, path_square_to_boxes(boxes, i, path));
}

/* The index */

/* Nearly always there are three or fewer, but how many is too irregular to branch on. So three
 * are copied in any case, and only the chosen ones counted. */
INLINE void append_slots(struct index_hits *hits, const void *const *slots, unsigned chosen)
{
    while (__builtin_expect(hits->found.capacity - hits->found.count < FANOUT, 0))
        hits->found.items = memory_grow(hits->found.items, &hits->found.capacity, sizeof *slots);
    const void **to = hits->found.items + hits->found.count;
    hits->found.count += (size_t)__builtin_popcount(chosen);
    UNROLLED
    for (int i = 0; i < 3; i++, chosen &= chosen - 1)
        *to++ = slots[__builtin_ctz(chosen | 1U << (FANOUT - 1))];
    for (; chosen; chosen &= chosen - 1)
        *to++ = slots[__builtin_ctz(chosen)];
}

INLINE float search_tree(const struct index_lanes *node, const struct index_query *query,
                         bool along_path, struct index_hits *hits)
{
    const struct index_lanes *waiting[INDEX_DEPTH_MAX * FANOUT];
    size_t waiting_count = 0;
    lanes x = splat(query->path.to_x), y = splat(query->path.to_y);
    lanes reach = splat(query->reach * query->reach), passed = splat(INFINITY);
    for (;;) {
        unsigned found = 0;
        UNROLLED
        for (int i = 0; i < FANOUT; i += WIDTH) {
            lanes square = square_to_boxes(&node->boxes, i, x, y);
            found |= at_most(square, reach) << i;
            passed = least_above(passed, square, reach);
            if (along_path)
                found |= at_most(path_square_to_boxes(&node->boxes, i, &query->path),
                                 splat(query->width * query->width))
                         << i;
        }
        if (node->is_leaf) {
            append_slots(hits, node->slots, found);
        } else {
            for (; found; found &= found - 1)
                waiting[waiting_count++] = node->slots[__builtin_ctz(found)];
        }
        if (!waiting_count)
            return sqrtf(lowest(passed));
        node = waiting[--waiting_count];
    }
}

TARGET static float search(const struct index_lanes *top, const struct index_query *query,
                           struct index_hits *hits)
{
    return query->width < 0 ? search_tree(top, query, false, hits)
                            : search_tree(top, query, true, hits);
}

/* The table, given the prefix of the functions for groups of eight. */
#define KERNEL(label, eight)                                                                       \
    {                                                                                              \
        .name = (label), .nearest = nearest, .closest_edges = closest_edges,                       \
        .estimate_group = {eight##_estimate_8, group_estimate_16, group_estimate_32},              \
        .gap_group = {eight##_gap_8, group_gap_16, group_gap_32}, .edges_near = edges_near,        \
        .box_gaps = box_gaps, .search = search,                                                    \
    }

#endif
