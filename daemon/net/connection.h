/* What every connection has, whichever protocol it speaks. The rules on who may connect, who gives
 * way and how events are pushed are written against this, once for TCP and HTTP. */
#ifndef DAEMON_NET_CONNECTION_H
#define DAEMON_NET_CONNECTION_H

#include "daemon/journal/feed.h"
#include "daemon/net/net_context.h"
#include "daemon/net/token_connection_share.h"

struct connection;

/* How a transport does what those rules decide. None frees the connection before it returns. */
struct connection_type {
    /* Closes it at once, after `refusal` if that can be sent without waiting. */
    void (*evict)(struct connection *connection, const struct refusal *refusal);
    /* Its token is void, or its subscription cannot go on. Sends what is due, then
     * `refusal` unless that is NULL. */
    void (*end)(struct connection *connection, const struct refusal *refusal);
    /* Gives up its buffers if it has made no use of them for too long. May be NULL. */
    void (*shed_if_stalled)(struct connection *connection, double now);
    /* Enforces its deadlines. It is called a few times a second. */
    void (*sweep)(struct connection *connection, double now);

    /* For subscribers. The first returns whether it is ready for another page; if not, it calls
     * subscription_resume() when it is. The second returns false if events are still unsent. */
    bool (*send_page)(struct connection *connection, const struct event_page *page);
    bool (*send_heartbeat)(struct connection *connection, uint64_t next);
};

/* Lives inside the transport's own struct. */
struct connection {
    const struct connection_type *type;
    struct net *net;
    struct link link, in_pending;
    struct client client;
    struct connection_share share;
    size_t charged_bytes;

    /* See subscription.h. */
    struct feed *feed; /* NULL for one that is no subscriber */
    size_t filter_bytes;
    uint64_t sent_seq;
    double next_heartbeat;
};

static inline struct connection *connection_at(struct link *link)
{
    return CONTAINER_OF(link, struct connection, link);
}

/* Counts a zeroed connection in, with the rights of one that has shown no token. */
void connection_open(struct connection *connection, struct net *net,
                     const struct connection_type *type);

/* Counts it out, and ends its subscription. */
void connection_release(struct connection *connection);

/* Call it when a request has been made with rights. It then no longer makes way for others. */
static inline void connection_confirm(struct connection *connection)
{
    list_remove(&connection->in_pending);
}

/* Says how many bytes the transport now holds for it. */
static inline void connection_charge(struct connection *connection, size_t bytes)
{
    buffer_budget_charge(&connection->net->ops->buffers, &connection->charged_bytes,
                         bytes + connection->filter_bytes);
}

/* Call it for each refusal that a transport sends by itself. */
static inline void connection_note_refusal(struct connection *connection,
                                           const struct refusal *refusal)
{
    op_context_note_refusal(connection->net->ops, &connection->client, refusal);
}

#endif
