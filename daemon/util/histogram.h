/* Durations, counted in buckets for monitoring. */
#ifndef DAEMON_UTIL_HISTOGRAM_H
#define DAEMON_UTIL_HISTOGRAM_H

#include <stdint.h>

enum { HISTOGRAM_BOUNDS = 11 };

/* The upper bound of each bucket but the last. */
static const double histogram_bounds_seconds[HISTOGRAM_BOUNDS] = {
    0.00003, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3};

struct histogram {
    uint64_t counts[HISTOGRAM_BOUNDS + 1]; /* not cumulative */
    double sum_seconds;
};

static inline void histogram_add(struct histogram *histogram, double seconds)
{
    int bucket = 0;
    while (bucket < HISTOGRAM_BOUNDS && seconds > histogram_bounds_seconds[bucket])
        bucket++;
    histogram->counts[bucket]++;
    histogram->sum_seconds += seconds;
}

#endif
