/* The geometry benchmark: each kernel beside the plain loop and GEOS prepared geometry. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/geom/index.h"
#include "lib/geom/segment.h"
#include "tests/bench/timing.h"
#include "tests/geom/geos_shape.h"
#include "tests/geom/scene.h"

/* Too many for a branch predictor to learn. */
#define POINTS 16384
/* The plain loop and GEOS are slow enough to need fewer. */
#define FEW_POINTS 2048

#define RADIUS 150.0
#define RING 150.0
#define STEP 5.0

struct job {
    struct outline *outline;
    struct index *index;
    struct point points[POINTS], ends[POINTS];
    GEOSContextHandle_t geos;
    const GEOSPreparedGeometry *prepared;
    GEOSGeometry *geos_points[FEW_POINTS];
};

typedef double run_fn(const void *job, const void *kernel);

/* The usual loop: the nearest point of each edge, a crossing test, and one square root. */
static double textbook_distance(const struct ring *ring, struct point p)
{
    double least = INFINITY;
    bool inside = false;
    struct point a = ring->points[ring->count - 1];
    for (size_t i = 0; i < ring->count; i++) {
        struct point b = ring->points[i], edge = point_minus(b, a), to_p = point_minus(p, a);
        double share = lesser(greater(point_dot(to_p, edge) / point_dot(edge, edge), 0), 1);
        struct point rest = {to_p.x - edge.x * share, to_p.y - edge.y * share};
        least = lesser(least, point_dot(rest, rest));
        if ((a.y > p.y) != (b.y > p.y) && (point_cross(edge, to_p) > 0) == (edge.y > 0))
            inside = !inside;
        a = b;
    }
    return inside ? -sqrt(least) : sqrt(least);
}

static double run_textbook(const void *data, const void *unused)
{
    (void)unused;
    const struct job *job = data;
    size_t count;
    const struct ring *ring = outline_rings(job->outline, &count);
    double sum = 0;
    for (size_t i = 0; i < FEW_POINTS; i++)
        sum += textbook_distance(ring, job->points[i]);
    return sum;
}

/* The loop that the kernels are tested against, which is exact on the outline. */
static double run_exact(const void *data, const void *unused)
{
    (void)unused;
    const struct job *job = data;
    double sum = 0;
    for (size_t i = 0; i < FEW_POINTS; i++)
        sum += plain_distance(job->outline, job->points[i]);
    return sum;
}

static double run_groups(const void *data, const void *kernel)
{
    const struct job *job = data;
    _Alignas(64) struct estimate estimates[KERNEL_LANES];
    double sum = 0;
    for (size_t i = 0; i < FEW_POINTS; i += KERNEL_LANES) {
        outline_estimate_group(job->outline, kernel, job->points + i, KERNEL_LANES, estimates);
        sum += estimates[0].low;
    }
    return sum;
}

/* The sum of the points' levels: 2 inside, 1 in the ring. */
static double run_levels(const void *data, const void *kernel)
{
    const struct job *job = data;
    int sum = 0;
    for (size_t i = 0; i < FEW_POINTS; i++) {
        struct estimate d = outline_estimate(job->outline, kernel, job->points[i]);
        if ((d.low <= 0) + (d.low <= RING) != (d.high <= 0) + (d.high <= RING))
            d.low = outline_distance(job->outline, kernel, job->points[i]);
        sum += (d.low <= 0) + (d.low <= RING);
    }
    return sum;
}

static double run_geos_levels(const void *data, const void *unused)
{
    (void)unused;
    const struct job *job = data;
    int sum = 0;
    for (size_t i = 0; i < FEW_POINTS; i++) {
        const GEOSGeometry *p = job->geos_points[i];
        sum += GEOSPreparedIntersects_r(job->geos, job->prepared, p)
                   ? 2
                   : GEOSPreparedDistanceWithin_r(job->geos, job->prepared, p, RING);
    }
    return sum;
}

/* Defines a run_fn that adds up an expression of `job`, `kernel` and `i` over all the points. */
#define RUN_EACH_POINT(name, expression)                                                           \
    static double name(const void *data, const void *kernel)                                       \
    {                                                                                              \
        const struct job *job = data;                                                              \
        double sum = 0;                                                                            \
        for (size_t i = 0; i < POINTS; i++)                                                        \
            sum += (expression);                                                                   \
        return sum;                                                                                \
    }

RUN_EACH_POINT(run_estimates, outline_estimate(job->outline, kernel, job->points[i]).low)
RUN_EACH_POINT(run_distances, outline_distance(job->outline, kernel, job->points[i]))
RUN_EACH_POINT(run_touches,
               outline_path_distance(job->outline, kernel, job->points[i], job->ends[i], 0))
RUN_EACH_POINT(run_paths,
               outline_path_distance(job->outline, kernel, job->points[i], job->ends[i], RING))

static double run_searches(const void *data, const void *kernel)
{
    const struct job *job = data;
    struct index_hits hits = {0};
    double sum = 0;
    for (size_t i = 0; i < POINTS; i++) {
        hits.found.count = 0;
        sum += index_search(job->index, kernel, job->points[i], job->ends[i], 50, &hits);
    }
    free(hits.found.items);
    return sum;
}

/* Prints the time of each kernel and, given a rival, how many times faster than it each is. */
static void report(const char *label, size_t size, const struct job *job, run_fn *run,
                   run_fn *rival)
{
    const struct kernel *kernels[KERNELS_MAX];
    size_t count = kernels_here(kernels);
    struct runner runners[KERNELS_MAX + 1];
    for (size_t k = 0; k < count; k++)
        runners[k] = (struct runner){.run = run, .way = kernels[k]};
    runners[count] = (struct runner){.run = rival};
    time_in_turns(runners, count + (rival != NULL), job, rival ? FEW_POINTS : POINTS);

    printf("  %-9s%6zu", label, size);
    if (rival)
        printf("  %7.1f", runners[count].ns);
    for (size_t k = 0; k < count; k++) {
        printf("  %s %6.2f", kernel_name(kernels[k]), runners[k].ns);
        if (rival)
            printf(" (%5.1fx)", runners[count].ns / runners[k].ns);
    }
    putchar('\n');
}

static void scatter(struct job *job, struct point center, double reach)
{
    struct dice dice = dice_new(1);
    for (size_t i = 0; i < POINTS; i++) {
        double heading = dice_between(&dice, 0, 2 * M_PI);
        struct point p = job->points[i] = dice_near(&dice, center, reach);
        job->ends[i] = (struct point){p.x + STEP * cos(heading), p.y + STEP * sin(heading)};
    }
}

/* A star with points all over the box of its ring. One of many vertices is a coast: bays, with
 * roughness the size of an edge. */
static void set_outline(struct job *job, size_t vertices)
{
    struct dice dice = dice_new((unsigned)vertices);
    struct point center = {6000, 4000};
    bool coast = vertices > 256;
    double radius = coast ? 10 * RADIUS : RADIUS;
    struct ring ring =
        ring_star(&dice, (struct point){0, 0}, radius, coast ? 10.0 / vertices : 0.4, vertices);
    for (struct point *p = ring.points; p < ring.points + ring.count; p++) {
        double angle = atan2(p->y, p->x);
        double scale = coast ? 0.8 + 0.15 * sin(5 * angle) + 0.05 * sin(31 * angle) : 1;
        *p = (struct point){center.x + p->x * scale, center.y + p->y * scale};
    }
    outline_free(job->outline);
    job->outline = outline_new_polygon(&ring, 1);
    free(ring.points);
    scatter(job, center, radius + RING);
}

/* Returns false if GEOS gives other levels. */
static bool report_levels(struct job *job, size_t vertices)
{
    set_outline(job, vertices);
    job->geos = GEOS_init_r();
    GEOSGeometry *shape = geos_shape_of(job->geos, job->outline);
    job->prepared = GEOSPrepare_r(job->geos, shape);
    for (size_t i = 0; i < FEW_POINTS; i++)
        job->geos_points[i] =
            GEOSGeom_createPointFromXY_r(job->geos, job->points[i].x, job->points[i].y);
    bool same = run_levels(job, kernel_find(NULL)) == run_geos_levels(job, NULL);
    report("vertices", vertices, job, run_levels, run_geos_levels);
    for (size_t i = 0; i < FEW_POINTS; i++)
        GEOSGeom_destroy_r(job->geos, job->geos_points[i]);
    GEOSPreparedGeom_destroy_r(job->geos, job->prepared);
    GEOSGeom_destroy_r(job->geos, shape);
    GEOS_finish_r(job->geos);
    return same;
}

/* Boxes 600 wide, 200 of them to each square of 12,800. */
static void report_searches(struct job *job, size_t count)
{
    struct dice dice = dice_new(2);
    double reach = 6400 * sqrt((double)count / 200);
    struct point center = {reach, reach};
    struct index_entry *entries = memory_new(count, sizeof *entries);
    for (size_t i = 0; i < count; i++) {
        struct point p = dice_near(&dice, center, reach);
        entries[i] = (struct index_entry){box_grow((struct box){p, p}, 300), &entries[i]};
    }
    job->index = index_new(entries, count);
    scatter(job, center, reach);
    report("boxes", count, job, run_searches, NULL);
    index_free(job->index);
    free(entries);
}

int main(void)
{
    static struct job job;
    static const size_t small[] = {8, 32, 256}, boxes[] = {200, 2000, 20000};
    puts("Signed distance, 32 points a call, by vertices: ns a point for a plain loop, then each "
         "kernel");
    for (size_t i = 0; i < COUNT_OF(small); i++) {
        set_outline(&job, small[i]);
        report("textbook", small[i], &job, run_groups, run_textbook);
        report("exact", small[i], &job, run_groups, run_exact);
    }
    printf("Level of a point: ns for prepared geometry in GEOS %s, then each kernel\n",
           GEOSversion());
    if (!report_levels(&job, 4096) || !report_levels(&job, 40000)) {
        fputs("bench_geometry: the levels differ from those of GEOS\n", stderr);
        return 1;
    }
    puts("One point a call: ns");
    set_outline(&job, 32);
    report("estimate", 32, &job, run_estimates, NULL);
    report("distance", 32, &job, run_distances, NULL);
    report("touch", 32, &job, run_touches, NULL);
    report("path", 32, &job, run_paths, NULL);
    puts("Index search: ns");
    for (size_t i = 0; i < COUNT_OF(boxes); i++)
        report_searches(&job, boxes[i]);
    outline_free(job.outline);
    return 0;
}
