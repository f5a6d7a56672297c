#include "daemon/journal/prune_schedule.h"

#include <math.h>

static const double period_seconds_max = 60;

static uint64_t kept_from_ms(const struct retention *retention, uint64_t now_ms)
{
    return now_ms > retention->keep_ms ? now_ms - retention->keep_ms : 0;
}

void retention_set(struct retention *retention, double days, double megabytes, uint64_t now_ms)
{
    retention->keep_ms = (uint64_t)(days * 86400e3);
    retention->keep =
        (struct keep){(uint64_t)(megabytes * (1 << 20)), kept_from_ms(retention, now_ms)};
    retention->period_seconds = fmin(days * 86400 / 100, period_seconds_max);
    retention->next_expiry = retention->next_erase = 0;
}

bool retention_expires(struct retention *retention, uint64_t oldest_ms, double now, uint64_t now_ms)
{
    uint64_t from_ms = kept_from_ms(retention, now_ms);
    bool is_due = oldest_ms < from_ms && now >= retention->next_expiry;
    if (is_due)
        retention->next_expiry = now + retention->period_seconds;
    if (is_due || from_ms < retention->keep.from_ms) /* the clock may have been set back */
        retention->keep.from_ms = from_ms;
    return is_due;
}

bool retention_erases(struct retention *retention, bool is_idle, double now)
{
    if (!retention->has_traces || (!is_idle && now < retention->next_erase))
        return false;
    retention->next_erase = now + retention->period_seconds;
    return true;
}
