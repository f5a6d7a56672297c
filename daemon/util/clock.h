/* The two clocks that the daemon reads. */
#ifndef DAEMON_UTIL_CLOCK_H
#define DAEMON_UTIL_CLOCK_H

#include <stdint.h>
#include <time.h>
#include <uv.h>

/* From an arbitrary origin; it never runs backward. */
static inline double clock_seconds(void)
{
    return (double)uv_hrtime() * 1e-9;
}

static inline uint64_t clock_unix_ms(void)
{
    uv_timeval64_t now = {0};
    uv_gettimeofday(&now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_usec / 1000;
}

#endif
