/* The body of one POST, made from the front of a queue.
 *
 * A queue is events as they are stored, one after another, with a msgpack nil at each gap. */
#ifndef DAEMON_WEBHOOKS_MESSAGE_H
#define DAEMON_WEBHOOKS_MESSAGE_H

#include "daemon/webhooks/discord.h"

/* A JSON body's events stop short of this, unless it has only one. */
#define MESSAGE_JSON_BYTES (64 << 10)

struct message_options {
    enum webhook_format format;
    const char *journal;
    uint64_t after; /* the seq before the queue */
    uint64_t now_ms;
    bool is_test;
    bool is_single; /* tell of one event at most */

    /* For Discord. */
    enum discord_detail detail;
    uint64_t refusal_code;
    bool gap_is_restore; /* of the gap at the front of the queue */
    struct webhook_mention mention;
    bool online_is_return;
    bool is_for_owners; /* players, whom a game's routine restart should not wake */
};

/* How much of the queue a body tells of. */
struct body_extent {
    size_t bytes, count;
    uint64_t last_seq; /* `after`, if it has a gap and no event */
};

/* Appends a body for as much of a queue as fits, and at least its first entry. */
struct body_extent message_compose(struct buffer *body, struct text queue,
                                   const struct message_options *options);

/* The seq of the event at the front of a queue that is not empty; 0 for a gap. */
uint64_t message_first_seq(struct text queue);

size_t message_count(struct text queue);

/* Appends a made-up alarm to a queue. */
void message_add_sample(struct buffer *queue, uint64_t now_ms);

#endif
