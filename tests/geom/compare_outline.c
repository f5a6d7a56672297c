#include <stdarg.h>
#include <stdio.h>

#include "lib/geom/kernel_edges.h"
#include "lib/geom/segment.h"
#include "tests/geom/compare.h"
#include "tests/geom/scene.h"

/* Written past the end of a group, where a kernel must leave it. */
#define UNTOUCHED 12345.0

struct trial {
    const struct outline *outline;
    const struct kernel *kernel;
    struct point points[KERNEL_LANES], ends[KERNEL_LANES];
    double distances[KERNEL_LANES], path_distances[KERNEL_LANES];
};

bool compare_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    return false;
}

static bool same_bits(double a, double b)
{
    return a == b && signbit(a) == signbit(b);
}

/* The most that the lanes may be off by at this point. */
static double allowance(const struct trial *trial, size_t lane)
{
    struct disc disc = outline_disc(trial->outline);
    struct point local = point_minus(trial->points[lane], disc.center);
    return (fabs(local.x) + fabs(local.y) + disc.radius + 1e-9) * LANE_ERROR * 1.1;
}

/* An estimate must hold the distance, and be narrow enough to be of use. */
static bool holds(const struct trial *trial, size_t lane, struct estimate got, const char *form)
{
    double want = trial->distances[lane];
    double width = 2.1 * allowance(trial, lane);
    if (trial->outline->edges.root)
        width += fabs(want) * TREE_SLACK * 1.1;
    return (got.low <= want && want <= got.high && got.high - got.low <= width) ||
           compare_fail("%s, lane %zu: %.17g to %.17g for %.17g", form, lane, got.low, got.high,
                        want);
}

static bool check_point(const struct trial *trial, size_t lane)
{
    struct point p = trial->points[lane];
    double got = outline_distance(trial->outline, trial->kernel, p), want = trial->distances[lane];
    if (!same_bits(got, want))
        return compare_fail("distance %.17g, not %.17g", got, want);
    if (outline_gap(trial->outline, p) > want)
        return compare_fail("the gap is above the distance %.17g", want);
    return holds(trial, lane, outline_estimate(trial->outline, trial->kernel, p), "one point");
}

static bool check_path(const struct trial *trial, size_t lane)
{
    double want = trial->path_distances[lane];
    const double limits[] = {0, want / 2, want, want * 2, INFINITY};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        double got = outline_path_distance(trial->outline, trial->kernel, trial->points[lane],
                                           trial->ends[lane], limits[i]);
        if (want <= limits[i] ? !same_bits(got, want) : !(got > limits[i]))
            return compare_fail("path %.17g, not %.17g, with limit %g", got, want, limits[i]);
    }
    return true;
}

static bool check_group(const struct trial *trial, size_t count)
{
    struct estimate estimates[KERNEL_LANES + 1];
    double gaps[KERNEL_LANES + 1];
    estimates[count].low = gaps[count] = UNTOUCHED;
    /* The last points, so that a read past them would take in something else. */
    size_t first = KERNEL_LANES - count;
    outline_estimate_group(trial->outline, trial->kernel, trial->points + first, count, estimates);
    outline_gap_group(trial->outline, trial->kernel, trial->points + first, count, gaps);
    for (size_t i = 0; i < count; i++) {
        double gap = outline_gap(trial->outline, trial->points[first + i]);
        if (!(gaps[i] <= gap && gaps[i] >= gap - 2 * allowance(trial, first + i)))
            return compare_fail("gap %zu of %zu: %.17g for %.17g", i, count, gaps[i], gap);
        if (!holds(trial, first + i, estimates[i], "group"))
            return false;
    }
    return (estimates[count].low == UNTOUCHED && gaps[count] == UNTOUCHED) ||
           compare_fail("a group of %zu wrote past its end", count);
}

/* outline_estimate_group() may prefer the other form, so each size is also called directly. */
static bool check_group_kernel(const struct trial *trial, int group)
{
    struct estimate estimates[KERNEL_LANES];
    trial->kernel->estimate_group[group](&trial->outline->edges, trial->points, estimates);
    for (size_t lane = 0; lane < (size_t)GROUP_MIN << group; lane++) {
        if (!holds(trial, lane, estimates[lane], "group kernel"))
            return false;
    }
    return true;
}

static bool check_trial(const struct trial *trial, bool every_length)
{
    bool good = true;
    for (size_t lane = 0; good && lane < KERNEL_LANES; lane++)
        good = check_point(trial, lane) && check_path(trial, lane);
    for (size_t count = every_length ? 0 : KERNEL_LANES; good && count <= KERNEL_LANES; count++)
        good = check_group(trial, count);
    for (int group = 0; good && group < GROUP_SIZES; group++)
        good = check_group_kernel(trial, group);
    return good;
}

static struct trial trial_new(struct dice *dice, const struct outline *outline)
{
    struct trial trial = {.outline = outline};
    for (size_t lane = 0; lane < KERNEL_LANES; lane++) {
        struct point from = scene_point(dice, outline);
        double step = outline_disc(outline).radius * 0.05 * (double)dice_below(dice, 4);
        struct point to = lane % 2 ? scene_point(dice, outline) : dice_near(dice, from, step);
        trial.points[lane] = from;
        trial.ends[lane] = to;
        trial.distances[lane] = plain_distance(outline, from);
        trial.path_distances[lane] = plain_path_distance(outline, from, to);
    }
    return trial;
}

bool compare_outline(unsigned seed)
{
    static const size_t large[] = {255, 256, 257, 511, 512, 513, 1000, 4096, 8193, 20000};
    size_t row = seed % COMPARE_OUTLINE_SEEDS;
    size_t count = row < COUNT_OF(large) ? large[row] : row - COUNT_OF(large) + 3;
    const struct kernel *kernels[KERNELS_MAX];
    size_t kernel_count = kernels_here(kernels);
    struct dice dice = dice_new(seed);
    bool good = true;
    for (int round = 0; good && round < (count > 1000 ? 1 : 3); round++) {
        struct outline *outline = scene_outline(&dice, count);
        struct trial trial = trial_new(&dice, outline);
        for (size_t k = 0; good && k < kernel_count; k++) {
            trial.kernel = kernels[k];
            good = check_trial(&trial, round == 0 && count <= 1000) ||
                   compare_fail("outline seed %u, kernel %s", seed, kernel_name(kernels[k]));
        }
        outline_free(outline);
    }
    return good;
}
