/* One TCP client: its state, and sending it its replies. frame_reader.h serves its requests, and
 * tcp_handlers.h drives both. */
#ifndef DAEMON_TCP_TCP_CONNECTION_H
#define DAEMON_TCP_TCP_CONNECTION_H

#include "daemon/net/connection.h"
#include "daemon/ops/call.h"
#include "daemon/tcp/large_frame.h"
#include "daemon/tcp/reply_queue.h"
#include "daemon/tcp/stream.h"

/* What the port's connections share. */
struct tcp_shared {
    struct net *net;
    struct link connections;
    struct link yielded; /* those that wait for another turn */
    uv_idle_t next_turn;
    uv_idle_cb on_next_turn;
    struct stream_shared streams;
    struct buffer push_header;
    struct arena request_arena;
    struct worker *decoder;
};

struct tcp_connection {
    struct connection base;
    struct stream stream;
    struct link link, in_yielded;
    struct tcp_shared *shared;
    struct call *call;
    struct buffer unread; /* an unfinished frame, or those behind a request that has to wait */
    size_t skip_bytes;    /* the rest of a frame that there was no room for */
    struct large_frame *decoding; /* NULL if there is none */
    struct reply_queue replies;
    struct buffer final_error; /* the refusal that follows the last reply */
    struct commit_waiter waiter;
    bool is_in_call, is_serving, is_throttled, has_ended, is_closing, was_active;
    double waiting_since; /* for the rest of a frame, a handshake, a token or closing; or 0 */
    uint64_t sent_bytes;  /* at the last sweep */
    double stuck_since;   /* when it stopped reading what it is sent; or 0 */
};

static inline bool tcp_connection_has_rights(const struct tcp_connection *connection)
{
    return connection->base.client.access.rights != 0;
}

/* Whether it would serve a frame now. */
bool tcp_connection_takes_requests(const struct tcp_connection *connection);

/* Sends the replies whose commit is over, and has `waiter` called when the next one's is. */
void tcp_connection_send_replies(struct tcp_connection *connection);

/* Brings its part of the daemon's buffers up to date. */
void tcp_connection_count_buffers(struct tcp_connection *connection);

/* The same, once it has sent all that it can. It is closed if it leaves much unsent while the
 * others alone are far over the limit. */
void tcp_connection_count_unsent(struct tcp_connection *connection);

/* Call it when it has served all that it can. Sends what is due, sets its deadline, and reads on,
 * pauses or closes. */
void tcp_connection_settle(struct tcp_connection *connection);

/* Sends the replies that are due and then `refusal`, which may be NULL, and closes. */
void tcp_connection_close_with(struct tcp_connection *connection, const struct refusal *refusal);

/* Closes it at once, for leaving too much unread while the buffers are full. */
void tcp_connection_close_unread(struct tcp_connection *connection);

/* Notes whether it is reading, and frees room that it no longer uses. */
void tcp_connection_sweep_buffers(struct tcp_connection *connection, double now);

#endif
