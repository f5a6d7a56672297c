/* GET /v1/stream: a subscription as Server-Sent Events. */
#ifndef DAEMON_HTTP_SSE_H
#define DAEMON_HTTP_SSE_H

#include "daemon/http/client.h"
#include "daemon/store/feed.h"

/* Subscribes, and sets `client->sse` if that is granted. */
void sse_serve(struct client *client);

/* All three accept NULL. A stream that is ending has no feed. */
void sse_free(struct sse *sse);
size_t sse_bytes(const struct sse *sse);
const struct feed *sse_feed(const struct sse *sse);

/* Ends the stream, with a last message named for the refusal's code unless that is NULL. */
void sse_end(struct sse *sse, const struct refusal *refusal);

/* Sends the heartbeat when it is due, and ends a stream whose reader has gone or been overtaken. */
void sse_sweep(struct sse *sse, double now);

#endif
