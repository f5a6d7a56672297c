/* When a webhook may next post, given the responses so far. Time is passed in, in seconds. */
#ifndef DAEMON_WEBHOOKS_BACKOFF_H
#define DAEMON_WEBHOOKS_BACKOFF_H

#include "daemon/webhooks/http_client.h"

/* Free to post when zeroed. */
struct backoff {
    double not_before;
    double delay_seconds; /* 0 unless the last attempt failed */
    bool is_halted;       /* Discord does not know the URL, and punishes those who insist */
};

void backoff_note(struct backoff *backoff, enum webhook_format format,
                  const struct http_response *response, double now);

/* Waits only as long as Discord wants between messages, and leaves the delay as it was. */
void backoff_pause(struct backoff *backoff, const struct http_response *response, double now);

static inline bool backoff_allows(const struct backoff *backoff, double now)
{
    return !backoff->is_halted && now >= backoff->not_before;
}

#endif
