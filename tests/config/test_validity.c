#include <math.h>
#include <stdlib.h>

#include "lib/base/memory.h"
#include "lib/geom/polygon_valid.h"
#include "tests/support/suite.h"

/* On so small a grid, points in line and on each other are the rule, and arithmetic is exact. */
enum { GRID = 7, POINTS_MAX = 7, RINGS_MAX = 3, PARTS = 13 };

static double turn(struct point a, struct point b, struct point p)
{
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

static bool is_on(struct point a, struct point b, struct point p)
{
    return turn(a, b, p) == 0 && (p.x - a.x) * (p.x - b.x) + (p.y - a.y) * (p.y - b.y) <= 0;
}

static struct point after(struct ring ring, size_t i)
{
    return ring.points[(i + 1) % ring.count];
}

static bool rings_cross(struct ring r, struct ring s)
{
    for (size_t i = 0; i < r.count; i++) {
        for (size_t j = 0; j < s.count; j++) {
            struct point a = r.points[i], b = after(r, i), c = s.points[j], d = after(s, j);
            if (turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0)
                return true;
        }
    }
    return false;
}

static bool is_simple(struct ring ring)
{
    for (size_t i = 0; i < ring.count; i++)
        for (size_t j = 2; j < ring.count; j++)
            if (is_on(ring.points[i], after(ring, i), ring.points[(i + j) % ring.count]))
                return false;
    return !rings_cross(ring, ring);
}

/* 1 inside, -1 outside, 0 on the ring. */
static int locate(struct ring ring, struct point p)
{
    int where = -1;
    for (size_t i = 0; i < ring.count; i++) {
        struct point a = ring.points[i], b = after(ring, i);
        if (is_on(a, b, p))
            return 0;
        if ((a.y <= p.y) != (b.y <= p.y) && (turn(a, b, p) > 0) == (b.y > a.y))
            where = -where;
    }
    return where;
}

/* Samples fall between any two grid points of an edge, and never on one. */
static bool lies(struct ring ring, int where, struct ring other)
{
    for (size_t i = 0; i < ring.count; i++) {
        struct point a = ring.points[i], b = after(ring, i);
        for (int k = 1; k < PARTS; k++) {
            struct point p = {a.x + (b.x - a.x) / PARTS * k, a.y + (b.y - a.y) / PARTS * k};
            if (locate(other, p) != where)
                return false;
        }
    }
    return !rings_cross(ring, other);
}

static bool is_valid_by_brute_force(const struct ring *rings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!is_simple(rings[i]))
            return false;
        for (size_t j = 0; i > 0 && j < count; j++)
            if (j != i && !lies(rings[i], j ? -1 : 1, rings[j]))
                return false;
    }
    return true;
}

static struct ring random_ring(uint64_t *seed, struct point *points, size_t count, uint64_t span)
{
    uint64_t x = random_below(seed, GRID + 1 - span), y = random_below(seed, GRID + 1 - span);
    for (;;) {
        for (size_t i = 0; i < count; i++)
            points[i] = (struct point){PARTS * (double)(x + random_below(seed, span)),
                                       PARTS * (double)(y + random_below(seed, span))};
        struct ring ring = {points, count};
        bool repeats = false;
        for (size_t i = 0; i < count; i++)
            repeats |= points[i].x == after(ring, i).x && points[i].y == after(ring, i).y;
        if (!repeats)
            return ring;
    }
}

/* Runs for 1, 2 and 3 rings. */
START_TEST(sweep_agrees_with_brute_force)
{
    enum { TRIALS = 30000, FAR = PARTS * (GRID - 1) };
    struct point square[] = {{0, 0}, {FAR, 0}, {FAR, FAR}, {0, FAR}};
    uint64_t seed = (uint64_t)_i;
    size_t count = (size_t)_i, valid = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct point points[RINGS_MAX][POINTS_MAX];
        struct ring rings[RINGS_MAX];
        do
            rings[0] = random_ring(&seed, points[0], 3 + random_below(&seed, 5), GRID);
        while (count > 1 && !is_simple(rings[0]));
        if (count > 1 && trial % 2)
            rings[0] = (struct ring){square, 4};
        for (size_t i = 1; i < count; i++)
            rings[i] = random_ring(&seed, points[i], 3 + random_below(&seed, 2),
                                   2 + random_below(&seed, 5));
        struct polygon_error polygon_error;
        bool expected = is_valid_by_brute_force(rings, count);
        if (polygon_valid_check(rings, count, &polygon_error) != expected)
            ck_abort_msg("trial %d should be %s", trial, expected ? "valid" : "invalid");
        valid += expected;
    }
    ck_assert_uint_gt(valid, TRIALS / 50);
    ck_assert_uint_lt(valid, TRIALS * 9 / 10);
}
END_TEST

enum { LARGE = 100000 };

static struct point comb(size_t i)
{
    if (i >= LARGE - 2)
        return (struct point){-1, i == LARGE - 2 ? LARGE : -1};
    return (struct point){i % 2 ? 1e6 : 0, (double)i};
}

static struct point star(size_t i)
{
    double angle = 2 * M_PI * (double)i / LARGE, radius = i % 2 ? 1e6 : 1;
    return (struct point){radius * cos(angle), radius * sin(angle)};
}

static struct point spiral(size_t i)
{
    bool is_back = i >= LARGE / 2;
    double angle = (double)(is_back ? LARGE - 1 - i : i), radius = 10 + angle + is_back;
    return (struct point){radius * cos(angle * M_PI / 4), radius * sin(angle * M_PI / 4)};
}

static struct point (*const large_outlines[])(size_t) = {comb, star, spiral};

START_TEST(large_outlines_are_judged)
{
    struct ring ring = {memory_new(LARGE, sizeof(struct point)), LARGE};
    for (size_t i = 0; i < LARGE; i++)
        ring.points[i] = large_outlines[_i](i);
    struct polygon_error polygon_error;
    ck_assert(polygon_valid_check(&ring, 1, &polygon_error));
    struct point moved = ring.points[70001];
    ring.points[70001] = ring.points[70021];
    ring.points[70021] = moved;
    ck_assert(!polygon_valid_check(&ring, 1, &polygon_error));
    free(ring.points);
}
END_TEST

START_TEST(a_vertex_is_told_from_an_edge_by_one_bit)
{
    struct point points[] = {{0, 0}, {0x1p29, 0x1p29}, {0, 0x1p29}, {0.5, 0.5}, {-1, 1}};
    struct ring ring = {points, COUNT_OF(points)};
    struct polygon_error polygon_error;
    ck_assert(!polygon_valid_check(&ring, 1, &polygon_error));
    points[3].y = nextafter(0.5, 1);
    ck_assert(polygon_valid_check(&ring, 1, &polygon_error));
    points[3].y = nextafter(0.5, 0);
    ck_assert(!polygon_valid_check(&ring, 1, &polygon_error));
}
END_TEST

TEST_CASE(validity)
{
    tcase_add_loop_test(tests, sweep_agrees_with_brute_force, 1, RINGS_MAX + 1);
    ADD_TABLE_TEST(tests, large_outlines_are_judged, large_outlines);
    tcase_add_test(tests, a_vertex_is_told_from_an_edge_by_one_bit);
}
