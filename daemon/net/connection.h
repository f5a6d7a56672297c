/* One TCP client, from its arrival to its leaving. intake.h serves its frames, subscription.h
 * pushes its events, and budget.h bounds its memory. */
#ifndef DAEMON_NET_CONNECTION_H
#define DAEMON_NET_CONNECTION_H

#include "daemon/net/lobby.h"
#include "daemon/net/outbox.h"
#include "daemon/net/stream.h"
#include "daemon/ops/call.h"
#include "daemon/store/feed.h"

/* The TCP service, and what its connections share. */
struct tcp {
    struct server *server;
    uv_tcp_t listener;
    struct link connections;
    struct link yielded; /* those that wait for another turn */
    uv_idle_t next_turn;
    struct stream_commons commons;
    struct buffer push_header;
    struct arena request_arena;
    double next_sweep, next_relief;
};

struct connection {
    struct stream stream;
    struct link link, in_yielded;
    struct newcomer newcomer;
    struct tcp *tcp;
    struct access access;
    struct call *call;
    struct buffer unread; /* an unfinished frame, or those behind a request that has to wait */
    size_t skip_bytes;    /* the rest of a frame that there was no room for */
    struct outbox outbox;
    struct buffer farewell; /* the refusal that follows the last reply */
    struct waiter waiter;
    bool is_in_call, is_serving, is_at_gate, has_ended, is_leaving, was_active;
    double waiting_since; /* for the rest of a frame, a handshake, a token or leaving; or 0 */

    struct feed *feed;
    double next_heartbeat;
    uint64_t pushed_seq;

    size_t filter_bytes, counted_bytes; /* its share of the server's buffered bytes */
    uint64_t sent_bytes;                /* at the last sweep */
    double stuck_since;                 /* when it stopped reading what it is sent; or 0 */
};

extern const struct stream_handlers connection_handlers;

static inline struct connection *connection_at(struct link *link)
{
    return OWNER_OF(link, struct connection, link);
}

/* Accepts a client, or turns it away at the limit. The connection frees itself once closed. */
void connection_accept(struct tcp *tcp);

/* Does whatever the connection can do now. Call it when anything may have unblocked it. */
void connection_proceed(struct connection *connection);

/* Serves no more of its frames until the loop has seen to everyone else. */
void connection_yield(struct connection *connection);

/* Sends the replies that are due and then `refusal`, which may be NULL, and closes. */
void connection_dismiss(struct connection *connection, const struct refusal *refusal);

/* Enforces deadlines, sends the heartbeat and frees idle buffers. Call it a few times a second. */
void connection_sweep(struct connection *connection, double now);

#endif
