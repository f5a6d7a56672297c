/* Seeded shapes and positions, and the plain loops that the fast code must agree with.
 * It does without Check, so that the emulated NEON test and the benchmark can use it. */
#ifndef TESTS_GEOM_SCENE_H
#define TESTS_GEOM_SCENE_H

#include "lib/geom/outline.h"

#define KERNELS_MAX 4

/* Every kernel that this processor runs, the plain one first. Returns how many. */
size_t kernels_here(const struct kernel *kernels[KERNELS_MAX]);

struct dice {
    unsigned short state[3];
};

struct dice dice_new(unsigned seed);
double dice_between(struct dice *dice, double low, double high);
size_t dice_below(struct dice *dice, size_t limit);
/* Within `reach` of `center` along each axis. */
struct point dice_near(struct dice *dice, struct point center, double reach);

/* A simple ring whose radius falls short of `radius` by up to the share `roughness`.
 * The caller frees its points. */
struct ring ring_star(struct dice *dice, struct point center, double radius, double roughness,
                      size_t count);

/* A valid polygon, some with holes and repeated points, of a size and place that vary widely. */
struct outline *scene_outline(struct dice *dice, size_t count);

/* A position that is likely to trouble the outline: on or beside an edge, level with a vertex,
 * very far away, or simply close. */
struct point scene_point(struct dice *dice, const struct outline *outline);

/* Every edge in turn, in double. */
double plain_distance(const struct outline *outline, struct point p);
double plain_path_distance(const struct outline *outline, struct point from, struct point to);

#endif
