/* A sweep from left to right, stopping at each vertex. The edges that the sweep line cuts are kept
 * from bottom to top in a treap. The first crossing is always between neighbours there, and each
 * edge knows the region above it, which tells whether the next one may be where it is. */
#include "lib/geom/polygon_valid.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "lib/base/memory.h"

/* A region is one of these, or the number of a hole. */
enum { OUTSIDE = -1, INSIDE = 0 };

struct sweep_edge {
    struct point start, end; /* in the order of the sweep */
    struct sweep_edge *lower, *upper;
    uint32_t priority, ring, index;
    int32_t region_above;
};

struct vertex {
    struct point at;
    struct sweep_edge *edges[2];
};

struct sweep {
    struct sweep_edge *cut;
    struct point at;
    ARRAY(struct sweep_edge *) leaving; /* the edges that go on from `at` */
    size_t stop;                        /* counts the stops, from 1 */
    size_t *last_stop;                  /* of each ring */
    struct polygon_error *polygon_error;
};

/* The sign of the exact sum of terms, by Shewchuk's expansions. */
static int sign_of_sum(double *terms, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            double sum = terms[i] + terms[j], part = sum - terms[i];
            terms[j] = (terms[i] - (sum - part)) + (terms[j] - part);
            terms[i] = sum;
        }
    }
    while (count > 1 && terms[count - 1] == 0)
        count--;
    return (terms[count - 1] > 0) - (terms[count - 1] < 0);
}

static bool same_point(struct point a, struct point b)
{
    return a.x == b.x && a.y == b.y;
}

/* 1 if `p` is to the left of the edge, which is above it; -1 if to the right; 0 if in line. */
static int side_of(const struct sweep_edge *edge, struct point p)
{
    struct point a = edge->start, b = edge->end;
    double left = (b.x - a.x) * (p.y - a.y), right = (b.y - a.y) * (p.x - a.x);
    if (fabs(left - right) > 1e-15 * (fabs(left) + fabs(right)))
        return left > right ? 1 : -1;
    if (same_point(p, a) || same_point(p, b))
        return 0;
    double factors[6][2] = {{a.x, b.y},  {-a.y, b.x}, {b.x, p.y},
                            {-b.y, p.x}, {p.x, a.y},  {-p.y, a.x}};
    double terms[12];
    for (size_t i = 0; i < 6; i++) {
        terms[2 * i] = factors[i][0] * factors[i][1];
        terms[2 * i + 1] = fma(factors[i][0], factors[i][1], -terms[2 * i]);
    }
    return sign_of_sum(terms, 12);
}

static int compare_points(struct point a, struct point b)
{
    return a.x != b.x ? (a.x > b.x) - (a.x < b.x) : (a.y > b.y) - (a.y < b.y);
}

static int compare_vertices(const void *a, const void *b)
{
    return compare_points(((const struct vertex *)a)->at, ((const struct vertex *)b)->at);
}

/* For edges through one point: which is lower beyond it. */
static int compare_leaving(const void *a, const void *b)
{
    return -side_of(*(struct sweep_edge *const *)a, (*(struct sweep_edge *const *)b)->end);
}

/* Takes from `*tree` the edges for which side_of() `p` is at least `side`: the lowest ones. */
static struct sweep_edge *take_lower(struct sweep_edge **tree, struct point p, int side)
{
    struct sweep_edge *taken = NULL, **taken_end = &taken, **kept_end = tree;
    for (struct sweep_edge *edge = *tree; edge;) {
        if (side_of(edge, p) >= side) {
            *taken_end = edge;
            taken_end = &edge->upper;
            edge = edge->upper;
        } else {
            *kept_end = edge;
            kept_end = &edge->lower;
            edge = edge->lower;
        }
    }
    *taken_end = *kept_end = NULL;
    return taken;
}

static struct sweep_edge *join(struct sweep_edge *lower, struct sweep_edge *upper)
{
    if (!lower || !upper)
        return lower ? lower : upper;
    if (lower->priority > upper->priority) {
        lower->upper = join(lower->upper, upper);
        return lower;
    }
    upper->lower = join(lower, upper->lower);
    return upper;
}

static const struct sweep_edge *outermost(const struct sweep_edge *edge, bool top)
{
    while (edge && (top ? edge->upper : edge->lower))
        edge = top ? edge->upper : edge->lower;
    return edge;
}

/* Blames the later ring, since the outline comes first. Returns false. */
static bool blame(struct sweep *sweep, const struct sweep_edge *a, const struct sweep_edge *b,
                  struct point where)
{
    if (a->ring < b->ring || (a->ring == b->ring && a->index > b->index))
        return blame(sweep, b, a, where);
    *sweep->polygon_error = (struct polygon_error){a->ring, b->ring, a->index, where};
    return false;
}

/* Other ways of meeting happen at a vertex, and are found when the sweep stops there. */
static bool check_neighbours(struct sweep *sweep, const struct sweep_edge *a,
                             const struct sweep_edge *b)
{
    if (!a || !b || side_of(a, b->start) * side_of(a, b->end) >= 0 ||
        side_of(b, a->start) * side_of(b, a->end) >= 0)
        return true;
    struct point u = {a->end.x - a->start.x, a->end.y - a->start.y};
    struct point v = {b->end.x - b->start.x, b->end.y - b->start.y};
    double along = ((b->start.x - a->start.x) * v.y - (b->start.y - a->start.y) * v.x) /
                   (u.x * v.y - u.y * v.x);
    along = fmin(fmax(along, 0), 1);
    return blame(sweep, a, b, (struct point){a->start.x + along * u.x, a->start.y + along * u.y});
}

/* A ring may pass through each point once. */
static bool note_pass(struct sweep *sweep, const struct sweep_edge *edge)
{
    if (sweep->last_stop[edge->ring] == sweep->stop)
        return blame(sweep, edge, edge, sweep->at);
    sweep->last_stop[edge->ring] = sweep->stop;
    return true;
}

/* Takes apart the tree of the edges that reach this stop. */
static bool gather_passing(struct sweep *sweep, struct sweep_edge *edge)
{
    if (!edge)
        return true;
    if (!same_point(edge->end, sweep->at)) {
        *ARRAY_ADD(&sweep->leaving) = edge;
        if (!note_pass(sweep, edge))
            return false;
    }
    return gather_passing(sweep, edge->lower) && gather_passing(sweep, edge->upper);
}

/* The outline parts outside from inside, and a hole's edge parts inside from that hole. */
static bool set_region(struct sweep *sweep, const struct sweep_edge *below, struct sweep_edge *edge)
{
    int32_t region = below ? below->region_above : OUTSIDE;
    int32_t beyond = edge->ring ? (int32_t)edge->ring : OUTSIDE;
    edge->region_above = region == INSIDE ? beyond : INSIDE;
    if (region == INSIDE || region == beyond)
        return true;
    if (region != OUTSIDE)
        return blame(sweep, edge, below, sweep->at);
    *sweep->polygon_error = (struct polygon_error){edge->ring, 0, edge->index, sweep->at};
    return false;
}

/* Puts the edges that leave this stop between `lower` and `upper`. */
static bool insert_leaving(struct sweep *sweep, struct sweep_edge *lower, struct sweep_edge *upper)
{
    if (sweep->leaving.count > 1)
        qsort(sweep->leaving.items, sweep->leaving.count, sizeof(struct sweep_edge *),
              compare_leaving);
    const struct sweep_edge *below = outermost(lower, true);
    for (size_t i = 0; i < sweep->leaving.count; i++) {
        struct sweep_edge *edge = sweep->leaving.items[i];
        if (i > 0 && side_of(below, edge->end) == 0)
            return blame(sweep, below, edge, sweep->at);
        if ((i == 0 && !check_neighbours(sweep, below, edge)) || !set_region(sweep, below, edge))
            return false;
        edge->lower = edge->upper = NULL;
        lower = join(lower, edge);
        below = edge;
    }
    if (!check_neighbours(sweep, below, outermost(upper, false)))
        return false;
    sweep->cut = join(lower, upper);
    return true;
}

/* Handles the `count` vertices that are at one point. */
static bool stop_at(struct sweep *sweep, const struct vertex *vertices, size_t count)
{
    sweep->at = vertices->at;
    sweep->stop++;
    sweep->leaving.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!note_pass(sweep, vertices[i].edges[1]))
            return false;
        for (size_t j = 0; j < 2; j++)
            if (same_point(vertices[i].edges[j]->start, sweep->at))
                *ARRAY_ADD(&sweep->leaving) = vertices[i].edges[j];
    }
    struct sweep_edge *lower = take_lower(&sweep->cut, sweep->at, 1);
    return gather_passing(sweep, take_lower(&sweep->cut, sweep->at, 0)) &&
           insert_leaving(sweep, lower, sweep->cut);
}

static void add_ring(struct ring ring, size_t number, uint64_t *seed, struct sweep_edge *edges,
                     struct vertex *vertices)
{
    for (size_t i = 0; i < ring.count; i++) {
        struct point a = ring.points[i], b = ring.points[i + 1 < ring.count ? i + 1 : 0];
        bool is_forward = compare_points(a, b) < 0;
        *seed = XXH3_64bits_withSeed(&a, sizeof a, *seed);
        edges[i] = (struct sweep_edge){.start = is_forward ? a : b,
                                       .end = is_forward ? b : a,
                                       .priority = (uint32_t)*seed,
                                       .ring = (uint32_t)number,
                                       .index = (uint32_t)i};
        vertices[i] = (struct vertex){a, {&edges[(i ? i : ring.count) - 1], &edges[i]}};
    }
}

bool polygon_valid_check(const struct ring *rings, size_t count,
                         struct polygon_error *polygon_error)
{
    /* Priorities depend on every point, so no outline can be drawn to unbalance the treap. */
    uint64_t seed = 0;
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        seed = XXH3_64bits_withSeed(rings[i].points, rings[i].count * sizeof(struct point), seed);
        total += rings[i].count;
    }
    struct sweep_edge *edges = memory_new(total, sizeof *edges);
    struct vertex *vertices = memory_new(total, sizeof *vertices);
    for (size_t i = 0, first = 0; i < count; first += rings[i++].count)
        add_ring(rings[i], i, &seed, edges + first, vertices + first);
    qsort(vertices, total, sizeof *vertices, compare_vertices);

    struct sweep sweep = {.last_stop = memory_new(count, sizeof(size_t)),
                          .polygon_error = polygon_error};
    bool valid = true;
    for (size_t first = 0, end = 0; valid && first < total; first = end) {
        while (end < total && same_point(vertices[end].at, vertices[first].at))
            end++;
        valid = stop_at(&sweep, vertices + first, end - first);
    }
    free(sweep.leaving.items);
    free(sweep.last_stop);
    free(vertices);
    free(edges);
    return valid;
}

bool polygon_valid_has_area(struct ring ring)
{
    if (ring.count < 3)
        return false;
    struct point origin = ring.points[0], far = {0, 0};
    for (size_t i = 1; i < ring.count; i++) {
        struct point p = {ring.points[i].x - origin.x, ring.points[i].y - origin.y};
        if (fabs(p.x) + fabs(p.y) > fabs(far.x) + fabs(far.y))
            far = p;
    }
    double length = hypot(far.x, far.y);
    double rounding = 1e-14 * (1 + fabs(origin.x) + fabs(origin.y) + length);
    for (size_t i = 1; i < ring.count; i++) {
        struct point p = {ring.points[i].x - origin.x, ring.points[i].y - origin.y};
        if (fabs(far.x * p.y - far.y * p.x) > rounding * length)
            return true;
    }
    return false;
}
