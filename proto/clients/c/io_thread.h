/* The client's own thread: it keeps a connection up, empties the queues into it, and fills the
 * queues with what comes back. */
#ifndef PROTO_CLIENTS_C_IO_THREAD_H
#define PROTO_CLIENTS_C_IO_THREAD_H

#include "proto/clients/c/client_connection.h"
#include "proto/clients/c/queues.h"

/* What the thread works from. Only the last three change once it runs. */
struct io_config {
    const char *world;
    struct value addresses, types; /* lists of text, each with a zero after it */
    struct client_connection_options connection;
    bool wants_events, starts_fresh;

    struct queues queues;
    struct waker waker;
    atomic_bool finishing; /* once set, the thread stops the waker when all is answered */
};

/* A thread's main function, given its config. It returns once the waker is stopped. */
void *io_thread_run(void *config);

#endif
