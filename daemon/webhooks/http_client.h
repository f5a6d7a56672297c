/* HTTP POSTs that run side by side on the loop, by libcurl. Nothing here blocks, not even on a name
 * look-up, and nothing that it reports holds any part of a URL. */
#ifndef DAEMON_WEBHOOKS_HTTP_CLIENT_H
#define DAEMON_WEBHOOKS_HTTP_CLIENT_H

#include <uv.h>

#include "daemon/settings/webhooks.h"

#define HTTP_CLIENT_TIMEOUT_SECONDS 10

struct http_response {
    long status;           /* 0 if none came */
    double asked_seconds;  /* how long the endpoint asked to be left alone; 0 if it did not */
    uint64_t error_code;   /* Discord's; 0 if it gave none */
    char description[256]; /* such as "HTTP 500", with Discord's code and message if any */
};

static inline bool response_is_ok(const struct http_response *response)
{
    return response->status >= 200 && response->status < 300;
}

/* Called once, from the loop. The request is over by then. It must not free the client. */
typedef void response_fn(void *context, const struct http_response *response);

struct http_client;
struct http_request;

/* Initialises libcurl. */
struct http_client *http_client_new(uv_loop_t *loop);

/* Requires that no request is under way. The loop must run once more. Accepts NULL. */
void http_client_free(struct http_client *client);

/* Posts JSON to the webhook's URL, signed if it has a secret. Copies what it needs. */
struct http_request *http_client_send(struct http_client *client,
                                      const struct webhook_settings *webhook, struct text body,
                                      response_fn *done, void *context);

/* Ends a request without a response. Accepts NULL. */
void http_client_cancel(struct http_request *request);

#endif
