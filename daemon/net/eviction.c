#include "daemon/net/eviction.h"

#include "daemon/util/log.h"

static const double relief_seconds = 0.1;

bool eviction_admit(struct connection *connection)
{
    struct net *net = connection->net;
    list_insert(&net->pending, &connection->in_pending);
    if (net->connection_count <= net->connections_max)
        return true;
    struct connection *oldest = CONTAINER_OF(net->pending.next, struct connection, in_pending);
    if (oldest == connection)
        log_warn("refusing a connection: the limit is %zu", net->connections_max);
    else
        log_warn("at the limit of %zu connections: closing one that has made no request",
                 net->connections_max);
    struct refusal refusal;
    refuse(&refusal, CODE_BUSY, "the daemon has its limit of %zu connections",
           net->connections_max);
    list_remove(&oldest->in_pending);
    oldest->type->evict(oldest, &refusal);
    return oldest != connection;
}

size_t eviction_buffer_limit(const struct connection *connection)
{
    size_t limit = buffer_budget_limit(&connection->net->ops->buffers);
    return connection->client.access.rights ? limit : limit / 2;
}

void eviction_relieve(struct net *net, double now)
{
    const struct buffer_budget *buffers = &net->ops->buffers;
    /* It frees well past the limit, or the request that is waiting would soon be back at it. */
    size_t used_bytes = buffers->used_bytes, goal_bytes = buffer_budget_limit(buffers) / 2;
    if (used_bytes <= goal_bytes || now < net->next_relief)
        return;
    if (buffer_budget_is_full(buffers))
        net->next_relief = now + relief_seconds;
    LIST_EACH(link, &net->connections) {
        struct connection *connection = connection_at(link);
        if (buffers->used_bytes <= goal_bytes)
            break;
        if (connection->type->shed_if_stalled &&
            connection->charged_bytes > BUFFER_BUDGET_SMALL_BYTES &&
            used_bytes > eviction_buffer_limit(connection))
            connection->type->shed_if_stalled(connection, now);
    }
}
