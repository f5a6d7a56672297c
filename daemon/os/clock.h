/* The two clocks that the daemon reads. */
#ifndef DAEMON_OS_CLOCK_H
#define DAEMON_OS_CLOCK_H

#include <stdint.h>
#include <time.h>

/* From an arbitrary origin; it never runs backward. */
static inline double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static inline uint64_t clock_unix_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

#endif
