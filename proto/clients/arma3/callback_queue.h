/* The client's messages on their way to the game's callback, which takes only so many a frame. */
#ifndef PROTO_CLIENTS_ARMA3_CALLBACK_QUEUE_H
#define PROTO_CLIENTS_ARMA3_CALLBACK_QUEUE_H

#include <picket/client.h>

#include "lib/base/buffer.h"

/* The game's. A negative result means that it had no room. */
typedef int arma_callback_fn(const char *name, const char *function, const char *data);

/* Empty when zeroed. */
struct callback_queue {
    struct buffer waiting; /* for each message its type, then its data, each ended by a zero */
    size_t delivered_bytes;
    void *open_alarms; /* a tsearch() tree */
};

/* Hands the game as much as it takes; the rest waits for the next call. `standing` arrives as
 * `alarm` and `breach`, and `gap` brings a `clear` for each alarm that the game was told of. */
void callback_queue_deliver(struct callback_queue *callbacks, struct picket_client *client,
                            arma_callback_fn *callback);

/* Leaves it empty. */
void callback_queue_free(struct callback_queue *callbacks);

#endif
