/* The body of one POST, made from the front of a queue.
 *
 * A queue is events as they are stored, one after another, with a msgpack nil at each gap. */
#ifndef DAEMON_NOTIFY_MESSAGE_H
#define DAEMON_NOTIFY_MESSAGE_H

#include "daemon/settings/settings.h"
#include "lib/base/buffer.h"

/* A JSON body's events stop short of this, unless it has only one. */
#define MESSAGE_JSON_BYTES (64 << 10)

struct message_options {
    enum webhook_format format;
    const char *journal;
    uint64_t after; /* the seq before the queue */
    uint64_t now_ms;
    bool is_anonymous; /* see discord_append_event() */
    bool is_test;
};

/* How much of the queue a body tells of. */
struct portion {
    size_t bytes;
    uint64_t last_seq; /* `after`, if it has a gap and no event */
};

/* Appends a body for as much as fits, which is never nothing. Requires a queue that is not empty.
 */
struct portion message_compose(struct buffer *body, struct text queue,
                               const struct message_options *options);

/* The seq of the event at the front of a queue that is not empty; 0 for a gap. */
uint64_t message_first_seq(struct text queue);

/* Appends a made-up alarm to a queue. */
void message_add_sample(struct buffer *queue, uint64_t now_ms);

#endif
