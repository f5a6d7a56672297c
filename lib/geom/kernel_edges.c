#include "lib/geom/kernel_edges.h"

#include <assert.h>
#include <stdlib.h>

#include "lib/geom/curved_edge_bounds.h"
#include "lib/geom/hilbert.h"
#include "lib/geom/segment.h"

/* Up to this many edges, trying them all is quicker than a tree. */
#define FLAT_EDGES_MAX 128

/* Smaller outlines count as this large, so that underflow stays within the error bound. */
#define EXTENT_MIN 0x1p-30

/* Edges in a row, as a node of the tree sees them. */
struct edge_span {
    struct box box;
    float end_y[8]; /* four, and as many again while two spans are being joined */
    size_t end_count;
};

struct builder {
    struct edges *edges;
    double grid;
    uint32_t next;
    struct edge_span *spans;
};

struct placed_ring {
    struct hilbert place;
    const struct ring *ring;
};

static size_t parts_of(size_t count, size_t size)
{
    return (count + size - 1) / size;
}

/* Two ends at one height cancel: a ray passes above both or below both. */
static void span_toggle_end(struct edge_span *span, float y)
{
    for (size_t i = 0; i < span->end_count; i++) {
        if (span->end_y[i] == y) {
            span->end_y[i] = span->end_y[--span->end_count];
            return;
        }
    }
    assert(span->end_count < COUNT_OF(span->end_y));
    span->end_y[span->end_count++] = y;
}

/* The vertex relative to the origin, on a grid that float holds exactly. Never negative zero. */
static struct point snap(const struct builder *builder, struct point p)
{
    struct point local = point_minus(p, builder->edges->origin);
    return (struct point){rint(local.x / builder->grid) * builder->grid + 0.0,
                          rint(local.y / builder->grid) * builder->grid + 0.0};
}

static void add_edge(struct builder *builder, struct point from, struct point to)
{
    struct point a = snap(builder, from), b = snap(builder, to), step = point_minus(b, a);
    double length = point_length(step), upward = step.y < 0 ? -length : length;
    struct point unit = {0, 1};
    if (length > 0)
        unit = (struct point){step.x / upward, step.y / upward};

    uint32_t i = builder->next++;
    struct edge_lanes *lanes = &builder->edges->lanes;
    lanes->unit_x[i] = (float)unit.x;
    lanes->unit_y[i] = (float)unit.y;
    lanes->along[i] = (float)-(unit.x * a.x + upward / 2);
    lanes->across[i] = (float)-(unit.y * a.x);
    lanes->half_length[i] = (float)(length / 2);
    lanes->start_y[i] = (float)a.y;
    lanes->start_y[i + 1] = (float)b.y;
    builder->edges->exact[i] = segment_between(from, to);

    struct edge_span *span = &builder->spans[i / KERNEL_LANES];
    span->box = box_union(span->box, box_union((struct box){a, a}, (struct box){b, b}));
    span_toggle_end(span, (float)a.y);
    span_toggle_end(span, (float)b.y);
}

static int compare_rings(const void *a, const void *b)
{
    const struct placed_ring *first = a, *second = b;
    return hilbert_compare(first->place, second->place);
}

/* Holes go in order of place, so that a span through several has a small box. */
static void add_rings(struct builder *builder, const struct ring *rings, size_t count)
{
    struct placed_ring *order = memory_new(count, sizeof *order);
    order[0].ring = rings;
    for (size_t r = 1; r < count; r++)
        order[r] = (struct placed_ring){hilbert_of(rings[r].points[0]), &rings[r]};
    qsort(order + 1, count - 1, sizeof *order, compare_rings);
    for (size_t r = 0; r < count; r++) {
        const struct ring *ring = order[r].ring;
        for (size_t i = 0; i < ring->count; i++)
            add_edge(builder, ring->points[i], ring->points[i + 1 < ring->count ? i + 1 : 0]);
        builder->next++; /* leaves a blank */
    }
    free(order);
}

/* Fills the node with `count` spans and returns the span that they make together. */
static struct edge_span fill_node(struct edge_node *node, const struct edge_span *spans,
                                  size_t count)
{
    struct edge_span whole = {.box = BOX_NONE};
    node->count = (uint32_t)count;
    for (size_t lane = 0; lane < FANOUT; lane++)
        boxes_set(&node->boxes, lane, lane < count ? spans[lane].box : BOX_NONE);
    for (size_t lane = 0; lane < count; lane++) {
        whole.box = box_union(whole.box, spans[lane].box);
        for (size_t end = 0; end < spans[lane].end_count; end++) {
            node->end_y[end][lane] = spans[lane].end_y[end];
            span_toggle_end(&whole, spans[lane].end_y[end]);
        }
    }
    assert(whole.end_count <= COUNT_OF(node->end_y));
    return whole;
}

/* Builds level upon level, using up `spans`. */
static void build_tree(struct edges *edges, struct edge_span *spans, size_t count)
{
    size_t total = 0;
    for (size_t level = count; level > 1; level = parts_of(level, FANOUT))
        total += parts_of(level, FANOUT);
    edges->nodes = lanes_new(total * sizeof *edges->nodes);
    edges->root = &edges->nodes[total - 1];

    for (size_t below = 0, start = 0; count > 1; count = parts_of(count, FANOUT)) {
        for (size_t first = 0; first < count; first += FANOUT) {
            struct edge_node *node = &edges->nodes[start + first / FANOUT];
            node->lowest = start == 0;
            node->first = (uint32_t)(below + first);
            size_t left = count - first;
            spans[first / FANOUT] = fill_node(node, spans + first, left < FANOUT ? left : FANOUT);
        }
        below = start;
        start += parts_of(count, FANOUT);
    }
    edges->arcs = arcs_new(edges, total);
}

/* One allocation, every edge blank. */
static struct edge_lanes blank_lanes(size_t count)
{
    size_t size = count <= FANOUT ? FANOUT : parts_of(count, KERNEL_LANES) * KERNEL_LANES;
    float *all = lanes_new((6 * size + 1) * sizeof *all);
    struct edge_lanes lanes = {
        all, all + size, all + 2 * size, all + 3 * size, all + 4 * size, all + 5 * size};
    for (size_t i = 0; i < size; i++)
        lanes.across[i] = LANE_FAR;
    return lanes;
}

struct edges edges_new(const struct ring *rings, size_t count, struct disc disc)
{
    struct edges edges = {
        .origin = disc.center,
        .extent = nextafterf((float)lesser(greater(disc.radius, EXTENT_MIN), LANE_FAR), INFINITY),
    };
    if (!count)
        return edges;
    for (size_t r = 0; r < count; r++)
        edges.count += (uint32_t)rings[r].count + (r > 0);
    edges.lanes = blank_lanes(edges.count);
    edges.exact = memory_new(edges.count, sizeof *edges.exact);

    size_t span_count = parts_of(edges.count, KERNEL_LANES);
    struct builder builder = {
        .edges = &edges,
        .grid = ldexp(1, ilogbf(edges.extent) - 23),
        .spans = memory_new(span_count, sizeof *builder.spans),
    };
    for (size_t i = 0; i < span_count; i++)
        builder.spans[i].box = BOX_NONE;
    add_rings(&builder, rings, count);
    if (edges.count > FLAT_EDGES_MAX)
        build_tree(&edges, builder.spans, span_count);
    free(builder.spans);
    return edges;
}

void edges_free(struct edges *edges)
{
    lanes_free(edges->lanes.unit_x);
    lanes_free(edges->nodes);
    free(edges->arcs);
    free(edges->exact);
}
