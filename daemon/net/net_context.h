/* What the connections of both ports share. */
#ifndef DAEMON_NET_NET_CONTEXT_H
#define DAEMON_NET_NET_CONTEXT_H

#include "daemon/net/auth_throttle.h"
#include "daemon/ops/op_context.h"

struct net {
    uv_loop_t *loop;
    struct op_context *ops;
    bool is_insecure; /* --insecure: it may listen beyond loopback without tokens */
    bool is_exposed;  /* some listener is beyond loopback */
    bool requires_tls;
    struct auth_throttle *throttle;

    struct link connections; /* oldest first */
    struct link pending;     /* those that have yet to make a request with the right to */
    struct map shares;       /* see token_connection_share.h */
    size_t connection_count, connections_max;
    uint64_t lagging_disconnections;
    double next_sweep, next_relief;
};

static inline const struct settings *net_settings(const struct net *net)
{
    return net->ops->config->settings;
}

#endif
