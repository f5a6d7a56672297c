/* Keeps this node in touch with the bucket: connects, reports that the node is alive, and reads
 * every change in order.
 *
 * It polls by sequence rather than watch. A poll that finds nothing is one small request, needs no
 * consumer on the server, and so cannot fall silent when a server dies. */
#ifndef DAEMON_FLEET_NATS_KV_POLLER_H
#define DAEMON_FLEET_NATS_KV_POLLER_H

#include "daemon/fleet/nats/peer_rpc.h"
#include "daemon/settings/settings.h"

/* Begins at its first tick, and has `rpc` listen once it is connected. Release with
 * kv_poller_free() when the loop has ended, which closes the connection. */
struct kv_poller *kv_poller_new(struct nats_session *session, const struct nats_settings *settings,
                                struct peer_rpc *rpc);
void kv_poller_free(struct kv_poller *poller);

void kv_poller_tick(struct kv_poller *poller);

/* What the node has to report has changed. */
void kv_poller_report_soon(struct kv_poller *poller);

#endif
