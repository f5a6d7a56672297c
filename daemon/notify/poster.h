/* HTTP POSTs that run side by side on the loop, by libcurl. Nothing here blocks, not even on a name
 * look-up, and nothing that it reports holds any part of a URL. */
#ifndef DAEMON_NOTIFY_POSTER_H
#define DAEMON_NOTIFY_POSTER_H

#include <uv.h>

#include "daemon/settings/settings.h"

#define POSTER_TIMEOUT_SECONDS 10

struct answer {
    long status;           /* 0 if none came */
    double asked_seconds;  /* how long the endpoint asked to be left alone; 0 if it did not */
    char description[160]; /* such as "HTTP 500" */
};

static inline bool answer_accepts(const struct answer *answer)
{
    return answer->status >= 200 && answer->status < 300;
}

/* Called once, from the loop. The transfer is over by then. It must not free the poster. */
typedef void answer_fn(void *context, const struct answer *answer);

struct poster;
struct transfer;

/* Initialises libcurl. */
struct poster *poster_new(uv_loop_t *loop);

/* Requires that no transfer is under way. The loop must run once more. Accepts NULL. */
void poster_free(struct poster *poster);

/* Posts JSON to the webhook's URL, signed if it has a secret. Copies what it needs. */
struct transfer *poster_send(struct poster *poster, const struct webhook_settings *webhook,
                             struct text body, answer_fn *done, void *context);

/* Ends a transfer without an answer. Accepts NULL. */
void poster_cancel(struct transfer *transfer);

#endif
