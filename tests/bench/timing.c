#include "tests/bench/timing.h"

#include <math.h>
#include <time.h>

#define ROUNDS 25
#define ROUND_NS 1e6

static double thread_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double ns_each_run(const struct runner *runner, const void *job, int runs)
{
    double start = thread_ns();
    for (int i = 0; i < runs; i++)
        runner->run(job, runner->way);
    return (thread_ns() - start) / runs;
}

void time_in_turns(struct runner *runners, size_t count, const void *job, size_t items)
{
    for (size_t i = 0; i < count; i++)
        runners[i].ns = ns_each_run(&runners[i], job, 1) / (double)items;
    for (int round = 0; round < ROUNDS; round++) {
        for (struct runner *runner = runners; runner < runners + count; runner++) {
            int runs = 1 + (int)(ROUND_NS / (runner->ns * (double)items + 1));
            runner->ns = fmin(runner->ns, ns_each_run(runner, job, runs) / (double)items);
        }
    }
}
