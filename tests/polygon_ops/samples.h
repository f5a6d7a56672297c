/* Outlines for the toolkit's tests, and independent answers about them. */
#ifndef TESTS_POLYGON_OPS_SAMPLES_H
#define TESTS_POLYGON_OPS_SAMPLES_H

#include <math.h>
#include <stdlib.h>

#include "lib/geom/polygon.h"
#include "lib/polygon_ops/geos.h"
#include "tests/support/suite.h"

#define ASSERT_OK(call) ck_assert_int_eq(call, PICKET_POLYGON_OK)

/* POLYGON({0, 0}, {1, 0}, {0, 1}) */
#define POLYGON(...)                                                                               \
    polygon_from_ring(                                                                             \
        (struct ring){(struct point[]){__VA_ARGS__}, COUNT_OF(((struct point[]){__VA_ARGS__}))})

picket_polygon *sample_box(double x, double y, double width, double height);

/* Concave but simple: points at even angles, each from 30% to 100% of `radius` out. */
picket_polygon *sample_star(uint64_t *seed, size_t count, struct point center, double radius);

/* A walk on a grid of `side` by `side`, which crosses, touches and retraces itself. */
picket_polygon *sample_scribble(uint64_t *seed, size_t count, int side, int step_max);

GEOSGeometry *sample_to_geos(GEOSContextHandle_t geos, const picket_polygon *polygon);

/* How many times the outline goes around `p`, by summing angles. */
int sample_turns(const picket_polygon *polygon, struct point p);

/* To the nearest edge, negative inside, by trying every edge. */
double sample_distance(const picket_polygon *polygon, struct point p);

bool sample_region_holds(const picket_region *region, struct point p);

double sample_region_area(const picket_region *region);

/* Fails the test unless the polygon has exactly the points of `expected`, which it frees. */
void sample_assert_same(const picket_polygon *polygon, picket_polygon *expected);

#endif
