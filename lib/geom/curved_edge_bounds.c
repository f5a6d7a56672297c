#include "lib/geom/curved_edge_bounds.h"

#include "lib/geom/segment.h"

/* Covers the rounding of a bound and of the distance that it bounds, as a fraction of their
 * lengths. */
#define ARC_ERROR 0x1p-47

/* How near to the centre counts as on it, as a fraction of the radius and the coordinates. */
#define CENTER_ERROR 0x1p-40

struct edge_range {
    const struct edges *edges;
    size_t first, end;
};

static bool is_blank(const struct edges *edges, size_t i)
{
    return edges->lanes.across[i] == LANE_FAR;
}

/* A vertex at the given fraction of the way through the range. No two blanks are neighbours, and
 * none is first. */
static struct point vertex_at(struct edge_range range, double fraction)
{
    size_t i = range.first + (size_t)(fraction * (double)(range.end - 1 - range.first));
    return range.edges->exact[i - is_blank(range.edges, i)].a;
}

/* The centre of a circle through three of its vertices; `fallback` if they are in a line. */
static struct point fit_center(struct edge_range range, struct point fallback)
{
    struct point a = vertex_at(range, 0.1);
    struct point b = point_minus(vertex_at(range, 0.5), a);
    struct point c = point_minus(vertex_at(range, 0.9), a);
    double area = 2 * point_cross(b, c), bb = point_dot(b, b), cc = point_dot(c, c);
    if (fabs(area) <= cc * 0x1p-24 || fabs(area) <= bb * 0x1p-24)
        return fallback;
    return (struct point){a.x + (c.y * bb - b.y * cc) / area, a.y + (b.x * cc - c.x * bb) / area};
}

static struct arc arc_about(struct edge_range range, struct point center)
{
    struct point middle = point_minus(vertex_at(range, 0.5), center);
    double length = point_length(middle);
    struct arc arc = {.center = center, .inner = INFINITY, .axis = {1, 0}};
    if (length > 0x1p-100)
        arc.axis = (struct point){middle.x / length, middle.y / length};
    double slope = 0, outer_square = 0;
    for (size_t i = range.first; i < range.end; i++) {
        if (is_blank(range.edges, i))
            continue;
        struct segment edge = range.edges->exact[i];
        double distance = segment_distance(edge, center);
        arc.innermost = distance < arc.inner ? (uint32_t)i : arc.innermost;
        arc.inner = lesser(arc.inner, distance);
        for (int end = 0; end < 2; end++) {
            struct point spoke = point_minus(end ? edge.b : edge.a, center);
            double along = point_dot(arc.axis, spoke), across = fabs(point_cross(arc.axis, spoke));
            outer_square = greater(outer_square, point_dot(spoke, spoke));
            slope = along > 0 ? greater(slope, across / along) : INFINITY;
        }
    }
    arc.outer = sqrt(outer_square);
    /* A sector holds the edges between its vertices only if it is less than half a turn. */
    if (slope < 0x1p10)
        arc.side = (struct point){1 / sqrt(1 + slope * slope), slope / sqrt(1 + slope * slope)};
    return arc;
}

static double thickness(const struct arc *arc)
{
    return arc->outer - arc->inner + ARC_ERROR * arc->outer;
}

/* A short span's own circle is mostly noise, so it keeps its parent's unless that fits far worse.
 */
static void fill_arcs(struct arc *arcs, const struct edge_node *node, struct edge_range range,
                      size_t child_edges, struct point center)
{
    const struct edges *edges = range.edges;
    for (size_t lane = 0; lane < node->count; lane++) {
        size_t first = range.first + lane * child_edges;
        struct edge_range child = {
            edges, first, first + child_edges < range.end ? first + child_edges : range.end};
        struct arc inherited = arc_about(child, center);
        struct arc own = arc_about(child, fit_center(child, center));
        struct arc *arc = &arcs[(size_t)(node - edges->nodes) * FANOUT + lane];
        *arc = 2 * thickness(&own) < thickness(&inherited) ? own : inherited;
        if (!node->lowest)
            fill_arcs(arcs, &edges->nodes[node->first + lane], child, child_edges / FANOUT,
                      arc->center);
    }
}

struct arc *arcs_new(const struct edges *edges, size_t node_count)
{
    struct arc *arcs = memory_new(node_count * FANOUT, sizeof *arcs);
    size_t child_edges = KERNEL_LANES;
    while (child_edges * FANOUT < edges->count)
        child_edges *= FANOUT;
    struct edge_range all = {edges, 0, edges->count};
    fill_arcs(arcs, edges->root, all, child_edges, fit_center(all, edges->origin));
    return arcs;
}

double arc_lower_bound(const struct arc *arc, struct point p)
{
    struct point spoke = point_minus(p, arc->center);
    struct point turned = {point_dot(arc->axis, spoke), fabs(point_cross(arc->axis, spoke))};
    double radius = point_length(spoke), aside = point_cross(arc->side, turned);
    double slack = ARC_ERROR * (radius + arc->outer);
    bool is_within_sides = aside <= 0 && (turned.x >= 0 || arc->side.x == 0);
    if (is_within_sides)
        return greater(arc->inner - radius, radius - arc->outer) - slack;
    double along = point_dot(arc->side, turned);
    double past = greater(0, greater(arc->inner - along, along - arc->outer));
    return point_length((struct point){past, aside}) - slack;
}

bool arc_is_centered_on(const struct arc *arc, struct point p)
{
    double near = CENTER_ERROR * (arc->inner + fabs(p.x) + fabs(p.y));
    return fabs(p.x - arc->center.x) < near && fabs(p.y - arc->center.y) < near &&
           near < arc->inner * 0x1p-20;
}
