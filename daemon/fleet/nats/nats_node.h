/* A node's decisions (fleet.h), joined to NATS and to the clock. */
#ifndef DAEMON_FLEET_NATS_NATS_NODE_H
#define DAEMON_FLEET_NATS_NATS_NODE_H

#include "daemon/fleet/nats/event_publisher.h"
#include "daemon/fleet/nats/kv_poller.h"
#include "daemon/fleet/nats/kv_requests.h"

/* Its owner may use `session.fleet`, `poller` and `rpc`. */
struct nats_node {
    struct nats_session session;
    struct kv_poller *poller;
    struct kv_writer *writer;
    struct peer_rpc *rpc;
    struct event_publisher *publisher;
    double close_by;
};

struct nats_node_options {
    uv_loop_t *loop;
    struct journal *journal;
    const struct nats_settings *settings;
    struct fleet_host host;
    state_request_fn *on_state_request; /* is given the host's context */
};

/* Begins to connect. The node must not move afterwards. */
void nats_node_start(struct nats_node *node, const struct nats_node_options *options);
void nats_node_tick(struct nats_node *node);

/* Gives the last events and writes a moment to arrive. Go on ticking until the loop ends. */
void nats_node_stop(struct nats_node *node);

/* Requires that the loop has ended. */
void nats_node_free(struct nats_node *node);

#endif
