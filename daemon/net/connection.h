/* One TCP client: frames in, replies and pushed events out. */
#ifndef DAEMON_NET_CONNECTION_H
#define DAEMON_NET_CONNECTION_H

#include "daemon/net/outbox.h"
#include "daemon/net/stream.h"
#include "daemon/ops/call.h"
#include "daemon/store/feed.h"

/* The TCP service, and what its connections share. */
struct tcp {
    struct server *server;
    uv_tcp_t listener;
    struct link connections;
    struct buffer read_room, push_header;
    struct arena request_arena;
    double next_sweep;
};

struct connection {
    struct stream stream;
    struct link link;
    struct tcp *tcp;
    struct access access;
    struct call *call;
    struct buffer unread; /* an unfinished frame, or those behind a request that has to wait */
    struct outbox outbox;
    struct waiter waiter;
    struct feed *feed;
    size_t filter_bytes, counted_bytes; /* its share of the server's buffered bytes */
    size_t skip_bytes;                  /* the rest of a frame that there was no room for */
    bool is_in_call, is_serving, has_ended, is_leaving, was_active;
    double deadline; /* for an unfinished frame, a token or leaving; 0 for none */
    double next_heartbeat;
    uint64_t pushed_seq;
};

/* The connection frees itself once it is closed. */
struct connection *connection_accept(struct tcp *tcp);

/* Sends the replies that are due and then `refusal`, which may be NULL, and closes. */
void connection_dismiss(struct connection *connection, const struct refusal *refusal);

/* Enforces deadlines, sends the heartbeat and frees idle buffers. Call it a few times a second. */
void connection_sweep(struct connection *connection, double now);

#endif
