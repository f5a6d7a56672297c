#include "lib/geom/edge_predicates.h"

#include <float.h>

#include "lib/base/memory.h"
#include "lib/geom/segment.h"

struct polygon_edges polygon_edges_of(const struct ring *rings, size_t count)
{
    size_t total = 0;
    for (size_t r = 0; r < count; r++)
        total += rings[r].count;
    struct polygon_edges edges = {memory_new(total, sizeof *edges.items), 0};
    for (const struct ring *ring = rings; ring < rings + count; ring++)
        for (size_t i = 0; i < ring->count; i++)
            edges.items[edges.count++] =
                (struct polygon_edge){ring->points[i], ring->points[(i + 1) % ring->count]};
    return edges;
}

/* A sum without rounding: each term holds what the larger ones after it could not. */
struct exact_sum {
    double terms[12];
    int count;
};

static void exact_add(struct exact_sum *sum, double number)
{
    for (int i = 0; i < sum->count; i++) {
        double rounded = number + sum->terms[i], absorbed = rounded - number;
        sum->terms[i] = (number - (rounded - absorbed)) + (sum->terms[i] - absorbed);
        number = rounded;
    }
    sum->terms[sum->count++] = number;
}

static void exact_add_product(struct exact_sum *sum, double a, double b)
{
    exact_add(sum, fma(a, b, -(a * b)));
    exact_add(sum, a * b);
}

static int exact_side(struct polygon_edge edge, struct point p)
{
    const struct point corners[] = {edge.from, edge.to, p, edge.from};
    struct exact_sum sum = {0};
    for (int i = 0; i < 3; i++) {
        exact_add_product(&sum, corners[i].x, corners[i + 1].y);
        exact_add_product(&sum, -corners[i].y, corners[i + 1].x);
    }
    for (int i = sum.count - 1; i >= 0; i--)
        if (sum.terms[i] != 0)
            return sum.terms[i] > 0 ? 1 : -1;
    return 0;
}

static bool is_same(struct point a, struct point b)
{
    return a.x == b.x && a.y == b.y;
}

int polygon_edge_side(struct polygon_edge edge, struct point p)
{
    struct point along = point_minus(edge.to, edge.from), offset = point_minus(p, edge.from);
    double left = along.x * offset.y, right = along.y * offset.x;
    if (fabs(left - right) > 4 * DBL_EPSILON * (fabs(left) + fabs(right)))
        return left > right ? 1 : -1;
    return is_same(p, edge.from) || is_same(p, edge.to) ? 0 : exact_side(edge, p);
}

int polygon_edge_turn(struct polygon_edge edge, struct point p)
{
    int rise = (edge.to.y > p.y) - (edge.from.y > p.y);
    return rise != 0 && polygon_edge_side(edge, p) == rise ? rise : 0;
}

static bool spans_meet(double a, double b, double c, double d)
{
    return lesser(a, b) <= greater(c, d) && lesser(c, d) <= greater(a, b);
}

/* For a point on the edge's line. */
static bool holds(struct polygon_edge edge, struct point p)
{
    return spans_meet(edge.from.x, edge.to.x, p.x, p.x) &&
           spans_meet(edge.from.y, edge.to.y, p.y, p.y) && !is_same(p, edge.to);
}

/* For edges along one line whose boxes meet. */
static bool meet_in_line(struct polygon_edge first, struct polygon_edge second, struct point *at)
{
    if (holds(second, first.from)) {
        *at = first.from;
    } else if (holds(first, second.from)) {
        *at = second.from;
    } else {
        /* All that is left is that they run head on, each ending past the other's end. */
        if (!holds(first, second.to) || !holds(second, first.to))
            return false;
        *at = (struct point){(first.to.x + second.to.x) / 2, (first.to.y + second.to.y) / 2};
    }
    return true;
}

static struct point crossing_point(struct polygon_edge first, struct polygon_edge second)
{
    struct point along = point_minus(second.to, second.from);
    double before = fabs(point_cross(along, point_minus(first.from, second.from)));
    double after = fabs(point_cross(along, point_minus(first.to, second.from)));
    if (before + after == 0)
        return holds(first, second.from) ? second.from : first.from;
    struct point step = point_minus(first.to, first.from);
    return (struct point){first.from.x + step.x * before / (before + after),
                          first.from.y + step.y * before / (before + after)};
}

bool polygon_edges_meet(struct polygon_edge first, struct polygon_edge second, struct point *at)
{
    if (!spans_meet(first.from.x, first.to.x, second.from.x, second.to.x) ||
        !spans_meet(first.from.y, first.to.y, second.from.y, second.to.y) ||
        is_same(first.from, first.to) || is_same(second.from, second.to))
        return false;
    int second_from = polygon_edge_side(first, second.from);
    int second_to = polygon_edge_side(first, second.to);
    if (second_from == 0 && second_to == 0)
        return meet_in_line(first, second, at);
    if (second_to == 0 || second_from == second_to)
        return false;
    int first_from = polygon_edge_side(second, first.from);
    int first_to = polygon_edge_side(second, first.to);
    if (first_to == 0 || first_from == first_to)
        return false;
    if (first_from == 0 || second_from == 0)
        *at = first_from == 0 ? first.from : second.from;
    else
        *at = crossing_point(first, second);
    return true;
}
