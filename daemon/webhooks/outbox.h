/* One webhook's waiting events, and posting them in order, one body at a time. */
#ifndef DAEMON_WEBHOOKS_OUTBOX_H
#define DAEMON_WEBHOOKS_OUTBOX_H

#include "daemon/webhooks/backoff.h"
#include "daemon/webhooks/message.h"

/* Empty when zeroed, but set `title`. */
struct outbox {
    const char *title;   /* for the log: `webhook "name"` */
    struct buffer queue; /* see message.h */
    struct backoff backoff;
    uint64_t failures;
    struct http_response last_failure; /* its description is empty unless the last attempt failed */

    struct body_extent extent; /* of the body last composed */
    /* What is tried next, once Discord has refused a message for what is in it. */
    uint64_t singly_until_seq;
    enum discord_detail detail;
    bool is_refusal_told;
};

/* Appends the next body. Requires a queue that is not empty. It fills in the options that depend
 * on earlier responses. */
void outbox_compose(struct outbox *outbox, struct message_options options, struct buffer *body);

/* Takes the response to that body. Returns how many bytes at the front of the queue are done with,
 * for the caller to remove. */
size_t outbox_take_response(struct outbox *outbox, enum webhook_format format,
                            const struct http_response *response, double now);

#endif
