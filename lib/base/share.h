/* How much of a limit one of its users may take. */
#ifndef LIB_BASE_SHARE_H
#define LIB_BASE_SHARE_H

#include <stddef.h>
#include <stdint.h>

/* A share is a fixed amount, or one of these. By taking at most half of what the others leave free,
 * each user leaves as much again for the next. */
#define SHARE_ALL ((size_t)0)
#define SHARE_HALF_OF_REST SIZE_MAX

struct share_usage {
    size_t held;
    size_t most; /* that it may hold now; at least 1 */
};

/* `held` is the user's own part of `held_by_all`. */
static inline struct share_usage share_usage(size_t share, size_t limit, size_t held,
                                             size_t held_by_all)
{
    size_t others = held_by_all - held;
    if (share == SHARE_HALF_OF_REST)
        return (struct share_usage){held, others + 2 <= limit ? (limit - others) / 2 : 1};
    return (struct share_usage){held, share != SHARE_ALL && share < limit ? share : limit};
}

#endif
