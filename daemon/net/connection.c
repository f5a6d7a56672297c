#include "daemon/net/connection.h"

void connection_open(struct connection *connection, struct net *net,
                     const struct connection_type *type)
{
    connection->type = type;
    connection->net = net;
    connection->client.access = access_initial(net_settings(net));
    list_insert(&net->connections, &connection->link);
    list_init(&connection->in_pending);
    net->connection_count++;
}

void connection_release(struct connection *connection)
{
    struct net *net = connection->net;
    feed_free(connection->feed);
    connection_share_leave(&connection->share, &net->shares);
    client_list_leave(&net->ops->clients, &connection->client);
    buffer_budget_charge(&net->ops->buffers, &connection->charged_bytes, 0);
    list_remove(&connection->link);
    list_remove(&connection->in_pending);
    net->connection_count--;
}
