/* Distances from an outline. Float lanes bound the answer and pick edges; double decides. */
#include <assert.h>
#include <string.h>

#include "lib/geom/curved_edge_bounds.h"
#include "lib/geom/kernel_edges.h"
#include "lib/geom/segment.h"

/* What one point costs alone, in the time that one lane takes for one edge: this much to begin
 * with, and about TREE_COST in all where there is a tree. */
#define POINT_COST 32
#define TREE_COST 384

enum goal {
    GOAL_POINT,     /* the distance to the path's one point */
    GOAL_PATH,      /* the distance to the path */
    GOAL_CROSSINGS, /* how often the path, a ray to the right, meets the outline */
};

/* A visit, in double, to each edge that may lie within `reach` of a path. */
struct walk {
    const struct edges *edges;
    const struct kernel *kernel;
    enum goal goal;
    struct segment path;
    struct lane_path lanes;
    double error;
    double reach; /* shrinks to `least` */
    double least;
    unsigned crossings;
};

/* A position as the lanes see it. */
struct local {
    float x, y;
    double error;
};

static bool is_circle(const struct outline *outline)
{
    return outline->edges.count == 0;
}

static double circle_distance(struct disc disc, struct point p)
{
    return point_length(point_minus(p, disc.center)) - disc.radius;
}

static struct local local_of(const struct edges *edges, struct point p)
{
    float x = (float)(p.x - edges->origin.x), y = (float)(p.y - edges->origin.y);
    return (struct local){x, y, (fabsf(x) + fabsf(y) + edges->extent) * LANE_ERROR};
}

static inline struct estimate estimate_of(const struct edges *edges, const struct kernel *kernel,
                                          struct local p)
{
    double far = kernel->nearest(edges, p.x, p.y);
    if (!edges->root)
        return (struct estimate){far - p.error, far + p.error};
    double near = far * (1 - TREE_SLACK);
    return (struct estimate){lesser(near, far) - p.error, greater(near, far) + p.error};
}

static inline void walk_span(struct walk *walk, uint32_t first)
{
    uint32_t near = walk->kernel->edges_near(walk->edges, first, &walk->lanes,
                                             (float)(walk->reach + walk->error));
    for (; near; near &= near - 1) {
        struct segment edge = walk->edges->exact[first + __builtin_ctz(near)];
        if (walk->goal == GOAL_POINT)
            walk->least = lesser(walk->least, segment_distance(edge, walk->path.a));
        else if (walk->goal == GOAL_PATH)
            walk->least = lesser(walk->least, segments_distance(edge, walk->path));
        else
            walk->crossings += segment_meets_ray(edge, walk->path.a);
    }
    walk->reach = lesser(walk->reach, walk->least);
}

/* For each child, a distance that the path does not come within; infinite if that is out of reach.
 * Arcs cost more than boxes, so they are only asked where the box is in reach. */
static void bound_children(const struct walk *walk, const struct edge_node *node,
                           const struct arc *arcs, double *bounds)
{
    float squares[FANOUT];
    walk->kernel->box_gaps(&node->boxes, &walk->lanes, squares);
    double reach = walk->reach + walk->error;
    for (uint32_t lane = 0; lane < node->count; lane++) {
        bounds[lane] = INFINITY;
        if (squares[lane] > reach * reach)
            continue;
        bounds[lane] = sqrtf(squares[lane]) - walk->error;
        if (walk->goal == GOAL_POINT)
            bounds[lane] = greater(bounds[lane], arc_lower_bound(&arcs[lane], walk->path.a));
    }
}

/* Nearest child first, so that the reach shrinks early. Nothing beats a distance of zero. */
static void walk_node(struct walk *walk, const struct edge_node *node)
{
    const struct edges *edges = walk->edges;
    const struct arc *arcs = &edges->arcs[(node - edges->nodes) * FANOUT];
    double bounds[FANOUT];
    bound_children(walk, node, arcs, bounds);
    while (walk->least > 0) {
        uint32_t next = 0;
        double bound = INFINITY;
        for (uint32_t lane = 0; lane < node->count; lane++) {
            next = bounds[lane] < bound ? lane : next;
            bound = lesser(bounds[lane], bound);
        }
        if (bound > walk->reach || bound == INFINITY)
            return;
        bounds[next] = INFINITY;
        if (walk->goal == GOAL_POINT && arc_is_centered_on(&arcs[next], walk->path.a)) {
            struct segment edge = edges->exact[arcs[next].innermost];
            walk->least = lesser(walk->least, segment_distance(edge, walk->path.a));
            walk->reach = lesser(walk->reach, walk->least);
        } else if (node->lowest) {
            walk_span(walk, (node->first + next) * KERNEL_LANES);
        } else {
            walk_node(walk, &edges->nodes[node->first + next]);
        }
    }
}

/* Inlined so that each caller keeps only the code for its goal. */
__attribute__((always_inline)) static inline struct walk
walk_edges(const struct edges *edges, const struct kernel *kernel, enum goal goal,
           struct segment path, double reach)
{
    struct local a = local_of(edges, path.a), b = local_of(edges, path.b);
    struct point normal = edges->root ? normal_between(path.a, path.b) : (struct point){0, 0};
    struct walk walk = {
        .edges = edges,
        .kernel = kernel,
        .goal = goal,
        .path = path,
        .lanes = {a.x, a.y, b.x, b.y, (float)normal.x, (float)normal.y},
        .error = greater(a.error, b.error),
        .reach = reach,
        .least = INFINITY,
    };
    if (edges->root) {
        walk_node(&walk, edges->root);
    } else {
        for (uint32_t first = 0; first < edges->count; first += KERNEL_LANES)
            walk_span(&walk, first);
    }
    return walk;
}

/* For a point too near the outline for float to tell. */
__attribute__((noinline)) static bool is_inside(const struct outline *outline,
                                                const struct kernel *kernel, struct point p)
{
    struct segment ray = {p, {greater(p.x, outline->box.max.x), p.y}};
    return walk_edges(&outline->edges, kernel, GOAL_CROSSINGS, ray, 0).crossings % 2;
}

struct estimate outline_estimate(const struct outline *outline, const struct kernel *kernel,
                                 struct point p)
{
    if (is_circle(outline)) {
        double distance = circle_distance(outline->disc, p);
        return (struct estimate){distance, distance};
    }
    return estimate_of(&outline->edges, kernel, local_of(&outline->edges, p));
}

double outline_distance(const struct outline *outline, const struct kernel *kernel, struct point p)
{
    if (is_circle(outline))
        return circle_distance(outline->disc, p);
    const struct edges *edges = &outline->edges;
    struct local local = local_of(edges, p);
    struct estimate bounds;
    double distance = INFINITY;
    if (edges->count <= KERNEL_LANES) {
        struct closest closest = kernel->closest_edges(edges, local.x, local.y, (float)local.error);
        bounds = (struct estimate){closest.distance - local.error, closest.distance + local.error};
        for (uint32_t left = closest.edges; left; left &= left - 1)
            distance = lesser(distance, segment_distance(edges->exact[__builtin_ctz(left)], p));
    } else {
        bounds = estimate_of(edges, kernel, local);
        double reach = greater(-bounds.low, bounds.high);
        distance = walk_edges(edges, kernel, GOAL_POINT, (struct segment){p, p}, reach).least;
    }
    if (bounds.low * bounds.high > 0)
        return copysign(distance, bounds.low);
    return distance > 0 && is_inside(outline, kernel, p) ? -distance : distance;
}

double outline_path_distance(const struct outline *outline, const struct kernel *kernel,
                             struct point from, struct point to, double limit)
{
    struct segment path = segment_between(from, to);
    if (is_circle(outline))
        return greater(segment_distance(path, outline->disc.center) - outline->disc.radius, 0);
    const struct edges *edges = &outline->edges;
    struct estimate start = estimate_of(edges, kernel, local_of(edges, from));
    if (start.high <= 0 || (start.low <= 0 && is_inside(outline, kernel, from)))
        return 0;
    double nearest_possible = start.low - point_length(point_minus(to, from));
    if (nearest_possible > limit)
        return nearest_possible;
    double reach = lesser(limit, start.high);
    return lesser(walk_edges(edges, kernel, GOAL_PATH, path, reach).least, LANE_FAR);
}

double outline_gap(const struct outline *outline, struct point p)
{
    if (is_circle(outline))
        return circle_distance(outline->disc, p);
    /* From far away, rounding is larger than what the disc has to spare. */
    double length = point_length(point_minus(p, outline->disc.center));
    return length * (1 - 0x1p-48) - outline->disc.radius;
}

/* Which of a kernel's group functions takes `count` points. */
static int group_for(size_t count)
{
    assert(count <= KERNEL_LANES);
    return (count > GROUP_MIN) + (count > 2 * GROUP_MIN);
}

/* Fills the spare lanes of a short group with its first point. */
static void pad_group(struct point *padded, size_t size, const struct point *points, size_t count)
{
    for (size_t i = 0; i < size; i++)
        padded[i] = points[i < count ? i : 0];
}

void outline_estimate_group(const struct outline *outline, const struct kernel *kernel,
                            const struct point *points, size_t count, struct estimate *estimates)
{
    const struct edges *edges = &outline->edges;
    int group = group_for(count);
    size_t size = (size_t)GROUP_MIN << group;
    size_t cost_alone = edges->root ? TREE_COST : POINT_COST + edges->count;
    if (is_circle(outline) || count * cost_alone < size * edges->count) {
        for (size_t i = 0; i < count; i++)
            estimates[i] = outline_estimate(outline, kernel, points[i]);
    } else if (count == size) {
        kernel->estimate_group[group](edges, points, estimates);
    } else {
        struct point padded[KERNEL_LANES];
        struct estimate all[KERNEL_LANES];
        pad_group(padded, size, points, count);
        kernel->estimate_group[group](edges, padded, all);
        memcpy(estimates, all, count * sizeof *all);
    }
}

void outline_gap_group(const struct outline *outline, const struct kernel *kernel,
                       const struct point *points, size_t count, double *gaps)
{
    int group = group_for(count);
    size_t size = (size_t)GROUP_MIN << group;
    if (count == size) {
        kernel->gap_group[group](&outline->edges, points, gaps);
    } else if (count > 0) {
        struct point padded[KERNEL_LANES];
        double all[KERNEL_LANES];
        pad_group(padded, size, points, count);
        kernel->gap_group[group](&outline->edges, padded, all);
        memcpy(gaps, all, count * sizeof *all);
    }
}
