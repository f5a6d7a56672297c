/* The plane is cut in two again and again, and the edges with it, until a cell has few enough to
 * try in pairs. Cuts may run along edges, so stars, spirals and slanted combs come apart too:
 * the boxes of their edges all overlap, which makes a tree of boxes quadratic. */
#include "lib/geom/polygon_crossings.h"

#include <stdint.h>
#include <stdlib.h>

#include "lib/base/arena.h"
#include "lib/base/map.h"
#include "lib/base/memory.h"
#include "lib/geom/edge_predicates.h"
#include "lib/geom/segment.h"

/* Trying one cut costs about as much as this many pairs for each piece. */
#define PAIRS_PER_TRY 6
#define TRIES_MAX 64
/* Fractions of a cell's pairs that are left after a cut: one that ends the search, and the worst
 * that is of any use. */
#define FRACTION_GOOD 0.65
#define FRACTION_USEFUL 0.95
/* How far cells overlap, as a fraction of the whole extent: more than all cuts can round. */
#define OVERLAP 1e-12

/* The part of an edge that lies in a cell, measured from the first point of all. */
struct piece {
    struct point from, to;
    uint32_t edge;
};

/* Pieces stay in the order of their edges, so those of the first rings come first. */
struct search_cell {
    struct piece *pieces;
    size_t count;
};

/* Keeps the side of a line that `normal` points away from. */
struct cut {
    struct point through, normal;
};

struct crossing_search {
    struct polygon_edges edges;
    size_t second_start; /* the first edge of the second rings; 0 to try all against all */
    double overlap;
    uint64_t random;
    struct map told; /* a pair may lie in several cells */
    struct arena arena;
    picket_crossing_fn *visit;
    void *context;
};

static struct text pair_key(const void *pair)
{
    return (struct text){pair, 2 * sizeof(uint32_t)};
}

static bool try_pair(struct crossing_search *search, uint32_t first, uint32_t second)
{
    struct point at;
    if (!polygon_edges_meet(search->edges.items[first], search->edges.items[second], &at))
        return true;
    struct text key = pair_key((const uint32_t[]){first, second});
    if (map_find(&search->told, key))
        return true;
    map_add(&search->told, arena_copy(&search->arena, key).data);
    picket_crossing crossing = {{at.x, at.y}, first, second - search->second_start};
    return search->visit(&crossing, search->context);
}

static size_t count_firsts(const struct crossing_search *search, struct search_cell cell)
{
    size_t count = 0;
    while (count < cell.count && cell.pieces[count].edge < search->second_start)
        count++;
    return count;
}

static bool try_all_pairs(struct crossing_search *search, struct search_cell cell)
{
    size_t firsts = count_firsts(search, cell);
    for (size_t i = 0; i < (search->second_start ? firsts : cell.count); i++)
        for (size_t k = search->second_start ? firsts : i + 1; k < cell.count; k++)
            if (!try_pair(search, cell.pieces[i].edge, cell.pieces[k].edge))
                return false;
    return true;
}

static double pairs_among(const struct crossing_search *search, size_t firsts, size_t seconds)
{
    return (double)seconds * (search->second_start ? (double)firsts : (double)seconds / 2);
}

static double beyond(struct cut cut, struct point p)
{
    return point_dot(cut.normal, point_minus(p, cut.through));
}

static double pairs_after(const struct crossing_search *search, struct search_cell cell,
                          struct cut cut)
{
    size_t near[2] = {0}, far[2] = {0};
    for (const struct piece *piece = cell.pieces; piece < cell.pieces + cell.count; piece++) {
        double from = beyond(cut, piece->from), to = beyond(cut, piece->to);
        bool is_second = piece->edge >= search->second_start;
        near[is_second] += lesser(from, to) <= search->overlap;
        far[is_second] += greater(from, to) >= -search->overlap;
    }
    return pairs_among(search, near[0], near[1]) + pairs_among(search, far[0], far[1]);
}

static struct piece random_piece(struct crossing_search *search, struct search_cell cell)
{
    search->random = search->random * 6364136223846793005U + 1442695040888963407U;
    return cell.pieces[((search->random >> 32) * cell.count) >> 32];
}

/* In turn: along a piece, upright, level, and from one piece to another. */
static struct cut propose_cut(struct crossing_search *search, struct search_cell cell, int attempt)
{
    struct piece piece = random_piece(search, cell);
    const struct point directions[] = {point_minus(piece.to, piece.from),
                                       {0, 1},
                                       {1, 0},
                                       point_minus(random_piece(search, cell).to, piece.from)};
    struct point along = directions[attempt % COUNT_OF(directions)];
    double length = point_length(along);
    if (length == 0)
        return (struct cut){piece.from, {1, 0}};
    return (struct cut){piece.from, {-along.y / length, along.x / length}};
}

static bool choose_cut(struct crossing_search *search, struct search_cell cell, struct cut *best)
{
    size_t firsts = count_firsts(search, cell);
    double pairs = pairs_among(search, firsts, cell.count - firsts);
    double least = pairs * FRACTION_USEFUL;
    bool found = false;
    for (int attempt = 0; attempt < TRIES_MAX && least > pairs * FRACTION_GOOD; attempt++) {
        if (pairs <= (double)cell.count * PAIRS_PER_TRY * (attempt + 1))
            break;
        struct cut cut = propose_cut(search, cell, attempt);
        double left = pairs_after(search, cell, cut);
        if (left < least) {
            least = left;
            *best = cut;
            found = true;
        }
    }
    return found;
}

static struct search_cell clip(const struct crossing_search *search, struct search_cell cell,
                               struct cut cut)
{
    struct search_cell kept = {memory_resize(NULL, cell.count, sizeof *kept.pieces), 0};
    for (size_t i = 0; i < cell.count; i++) {
        struct piece piece = cell.pieces[i];
        double from = beyond(cut, piece.from) - search->overlap;
        double to = beyond(cut, piece.to) - search->overlap;
        if (from > 0 && to > 0)
            continue;
        if (from > 0 || to > 0) {
            double fraction = from / (from - to);
            struct point step = point_minus(piece.to, piece.from);
            struct point on_cut = {piece.from.x + step.x * fraction,
                                   piece.from.y + step.y * fraction};
            *(from > 0 ? &piece.from : &piece.to) = on_cut;
        }
        kept.pieces[kept.count++] = piece;
    }
    return kept;
}

/* Frees the cell's pieces. */
static bool search_cell(struct crossing_search *search, struct search_cell cell)
{
    struct cut cut = {0};
    if (!choose_cut(search, cell, &cut)) {
        bool finished = try_all_pairs(search, cell);
        free(cell.pieces);
        return finished;
    }
    struct search_cell near = clip(search, cell, cut);
    struct search_cell far =
        clip(search, cell, (struct cut){cut.through, {-cut.normal.x, -cut.normal.y}});
    free(cell.pieces);
    if (search_cell(search, near))
        return search_cell(search, far);
    free(far.pieces);
    return false;
}

static bool search_rings(const struct ring *rings, size_t count, size_t second_start,
                         picket_crossing_fn *visit, void *context)
{
    struct crossing_search search = {.edges = polygon_edges_of(rings, count),
                                     .second_start = second_start,
                                     .told = {.key_of = pair_key},
                                     .visit = visit,
                                     .context = context};
    struct search_cell all = {memory_new(search.edges.count, sizeof *all.pieces), 0};
    for (uint32_t i = 0; i < search.edges.count; i++) {
        struct polygon_edge edge = search.edges.items[i];
        struct point origin = search.edges.items[0].from;
        struct piece piece = {point_minus(edge.from, origin), point_minus(edge.to, origin), i};
        search.overlap = greater(search.overlap, OVERLAP * point_length(piece.from));
        if (edge.from.x != edge.to.x || edge.from.y != edge.to.y)
            all.pieces[all.count++] = piece;
    }
    bool finished = search_cell(&search, all);
    map_free(&search.told);
    arena_free(&search.arena);
    free(search.edges.items);
    return finished;
}

bool polygon_self_crossings(const struct ring *rings, size_t count, picket_crossing_fn *visit,
                            void *context)
{
    return search_rings(rings, count, 0, visit, context);
}

bool polygon_crossings(const struct ring *first, size_t first_count, const struct ring *second,
                       size_t second_count, picket_crossing_fn *visit, void *context)
{
    size_t count = first_count + second_count, first_edges = 0;
    struct ring *rings = memory_new(count, sizeof *rings);
    for (size_t i = 0; i < count; i++) {
        rings[i] = i < first_count ? first[i] : second[i - first_count];
        first_edges += i < first_count ? rings[i].count : 0;
    }
    bool finished = first_edges == 0 || search_rings(rings, count, first_edges, visit, context);
    free(rings);
    return finished;
}

picket_polygon_status picket_polygon_crossings(const picket_polygon *first,
                                               const picket_polygon *second,
                                               picket_crossing_fn *visit, void *context)
{
    if (!first || !second || !visit)
        return PICKET_POLYGON_BAD_ARGUMENT;
    struct ring a = polygon_ring(first), b = polygon_ring(second);
    polygon_crossings(&a, 1, &b, 1, visit, context);
    return PICKET_POLYGON_OK;
}

bool polygon_crossing_stop(const picket_crossing *crossing, void *where)
{
    if (where)
        *(picket_crossing *)where = *crossing;
    return false;
}

bool picket_polygon_crosses(const picket_polygon *first, const picket_polygon *second)
{
    if (!first || !second)
        return false;
    struct ring a = polygon_ring(first), b = polygon_ring(second);
    return !polygon_crossings(&a, 1, &b, 1, polygon_crossing_stop, NULL);
}

bool picket_polygon_self_intersects(const picket_polygon *polygon, picket_crossing *where)
{
    if (!polygon)
        return false;
    struct ring ring = polygon_ring(polygon);
    return !polygon_self_crossings(&ring, 1, polygon_crossing_stop, where);
}
