#include "daemon/fleet/nats/nats_node.h"

/* How long a daemon that is stopping goes on with its last events and writes. */
static const double shutdown_grace_seconds = 1;

static void send_record(void *context, const char *world, uint64_t revision, struct text value)
{
    kv_writer_send(((struct nats_node *)context)->writer, world, revision, value);
}

static void ask(void *context, struct text node, const char *world)
{
    peer_rpc_ask(((struct nats_node *)context)->rpc, node, world);
}

void nats_node_start(struct nats_node *node, const struct nats_node_options *options)
{
    struct fleet_network network = {.context = node, .send_record = send_record, .ask = ask};
    struct nats_session *session = &node->session;
    *session = (struct nats_session){
        .loop = options->loop,
        .journal = options->journal,
        .node = options->host.node,
        .fleet = fleet_new(&options->host, &network, fleet_time_now()),
    };
    node->writer = kv_writer_new(session);
    node->rpc = peer_rpc_new(session, options->on_state_request, options->host.context);
    node->publisher = event_publisher_new(session);
    node->poller = kv_poller_new(session, options->settings, node->rpc);
    kv_poller_tick(node->poller);
}

static void close_if_due(struct nats_node *node)
{
    struct nats_session *session = &node->session;
    bool is_busy =
        event_publisher_is_busy(node->publisher) || fleet_has_pending_writes(session->fleet);
    if (is_busy && fleet_is_link_up(session->fleet) && clock_seconds() < node->close_by)
        return;
    session->is_closed = true;
    fleet_close(session->fleet);
    nats_conn_interrupt(&session->conn);
}

void nats_node_tick(struct nats_node *node)
{
    if (node->session.is_closing && !node->session.is_closed)
        close_if_due(node);
    kv_poller_tick(node->poller);
    event_publisher_tick(node->publisher);
    fleet_tick(node->session.fleet, fleet_time_now());
}

void nats_node_stop(struct nats_node *node)
{
    node->session.is_closing = true;
    node->close_by = clock_seconds() + shutdown_grace_seconds;
    fleet_tick(node->session.fleet, fleet_time_now());
    close_if_due(node);
}

void nats_node_free(struct nats_node *node)
{
    nats_conn_interrupt(&node->session.conn);
    event_publisher_free(node->publisher);
    peer_rpc_free(node->rpc);
    kv_writer_free(node->writer);
    kv_poller_free(node->poller);
    nats_end_library();
    fleet_free(node->session.fleet);
}
