/* The bytes held on behalf of all clients, against `limits.buffered_megabytes`. */
#ifndef DAEMON_OPS_BUFFER_BUDGET_H
#define DAEMON_OPS_BUFFER_BUDGET_H

#include "daemon/settings/live_config.h"
#include "proto/refusal.h"

/* Any client may hold this much, even when the buffers are full. */
#define BUFFER_BUDGET_SMALL_BYTES (16 << 10)

struct buffer_budget {
    const struct live_config *config;
    size_t used_bytes;
};

/* Changes one holder's part from `*charged` to `bytes`. A holder starts and ends at 0. */
static inline void buffer_budget_charge(struct buffer_budget *budget, size_t *charged, size_t bytes)
{
    budget->used_bytes += bytes - *charged;
    *charged = bytes;
}

static inline size_t buffer_budget_limit(const struct buffer_budget *budget)
{
    return budget->config->settings->limits.buffered_megabytes << 20;
}

static inline bool buffer_budget_is_full(const struct buffer_budget *budget)
{
    return budget->used_bytes > buffer_budget_limit(budget);
}

/* Returns false. */
static inline bool buffer_budget_refuse(struct refusal *refusal)
{
    return refuse(refusal, CODE_BUSY, "the daemon's buffers are full; try again");
}

#endif
