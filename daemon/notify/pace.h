/* When a webhook may next post, given the answers so far. Time is passed in, in seconds. */
#ifndef DAEMON_NOTIFY_PACE_H
#define DAEMON_NOTIFY_PACE_H

#include "daemon/notify/poster.h"

/* Free to post when zeroed. */
struct pace {
    double not_before;
    double back_off_seconds; /* 0 unless the last attempt failed */
    bool is_halted;          /* Discord does not know the URL, and punishes those who insist */
};

void pace_note(struct pace *pace, enum webhook_format format, const struct answer *answer,
               double now);

static inline bool pace_allows(const struct pace *pace, double now)
{
    return !pace->is_halted && now >= pace->not_before;
}

#endif
