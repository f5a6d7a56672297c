/* The client's own thread: it keeps a connection up, empties the mailbox into it, and fills the
 * mailbox with what comes back. */
#ifndef PROTO_CLIENTS_C_COURIER_H
#define PROTO_CLIENTS_C_COURIER_H

#include "proto/clients/c/channel.h"
#include "proto/clients/c/mailbox.h"

/* What the courier works from. Only the last three change once it runs. */
struct courier_orders {
    const char *world;
    struct value addresses, types; /* lists of text, each with a zero after it */
    struct channel_options channel;
    bool wants_events;

    struct mailbox mailbox;
    struct waker waker;
    atomic_bool finishing; /* once set, the courier stops the waker when all is answered */
};

/* A thread's main function, given its orders. It returns once the waker is stopped. */
void *courier_run(void *orders);

#endif
