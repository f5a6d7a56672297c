/* Timing several ways of doing one job, on a machine that may be busy with other things. */
#ifndef TESTS_BENCH_TIMING_H
#define TESTS_BENCH_TIMING_H

#include <stddef.h>

struct runner {
    /* Does the job once. Returning a sum of its answers keeps them from being optimised away. */
    double (*run)(const void *job, const void *way);
    const void *way;
    double ns; /* set by time_in_turns(): thread CPU time for each item, in the best round */
};

/* The runners take turns, in rounds of about a millisecond each. */
void time_in_turns(struct runner *runners, size_t count, const void *job, size_t items);

#endif
